"""Claims and their triage."""
