"""Grouping repeats into claims, and matching claims to earlier fact-checks."""
