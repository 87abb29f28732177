"""What the models said, and what they have still to read."""
