"""Matching posts to earlier fact-checks. docs/models/claims.md has the method and its figures."""
