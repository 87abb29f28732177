"""The kinds of work that the worker does."""
