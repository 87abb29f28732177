"""Importing, exporting and opening posts."""
