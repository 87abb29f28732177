"""Copying and restoring a whole database."""
