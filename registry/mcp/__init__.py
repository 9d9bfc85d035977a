"""The Model Context Protocol, on its official SDK. That takes 42 MB, so only `server.py` imports it."""
