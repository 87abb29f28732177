"""Collectors, and where posts came from."""
