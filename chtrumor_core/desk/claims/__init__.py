"""Grouping posts into claims, deciding on them and handing them on."""
