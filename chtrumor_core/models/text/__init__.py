"""Tweet preprocessing."""
