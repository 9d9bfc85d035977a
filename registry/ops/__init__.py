"""Running the registry on a machine."""
