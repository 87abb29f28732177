"""Backing up and restoring a workspace."""
