"""Fits `registry/recall/weights.json`, and reports on the data that each fit did not see."""
