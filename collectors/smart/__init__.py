"""Disk health. The root timer runs `report`, `parse`, `query` and `timer`, which keep to Python 3.9's own library."""
