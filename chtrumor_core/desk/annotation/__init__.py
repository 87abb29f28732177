"""Labelling posts and settling disagreements."""
