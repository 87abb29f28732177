"""Which story each claim is in."""
