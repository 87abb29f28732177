"""Stored pictures, their copies and corrections of their text."""
