"""Markup, widgets, keys and charts that several pages use."""
