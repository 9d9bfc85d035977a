"""Machines: their snapshots, changes and readings."""
