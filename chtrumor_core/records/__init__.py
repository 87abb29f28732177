"""Plain objects that every other package exchanges."""
