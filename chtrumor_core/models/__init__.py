"""The models and what they share. They take and return plain objects, and know nothing of the store."""
