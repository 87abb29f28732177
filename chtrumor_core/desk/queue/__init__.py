"""The ranked queue and the overview of a stream."""
