"""Linking claims into stories. docs/models/stories.md has the method and its figures."""
