"""The ranked queue and the counts behind it."""
