"""Posts, their threads and their streams."""
