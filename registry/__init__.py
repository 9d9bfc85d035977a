"""The memory of a home AI setup."""
