"""Raw text to metadata."""
