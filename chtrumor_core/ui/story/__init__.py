"""The parts of a story's page."""
