"""Turns a machine into a snapshot that identifies nothing, and sends it to a registry."""
