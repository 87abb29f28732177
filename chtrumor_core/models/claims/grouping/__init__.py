"""Decides which posts repeat one another. It works on texts and vectors, and needs no torch."""
