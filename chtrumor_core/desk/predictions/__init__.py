"""Choosing, teaching, questioning and measuring models."""
