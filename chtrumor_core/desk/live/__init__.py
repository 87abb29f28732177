"""Collecting posts from live services."""
