"""Trains and measures the verifier. docs/models/verifier.md has the commands and the results."""
