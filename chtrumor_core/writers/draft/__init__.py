"""A draft of a fact-check."""
