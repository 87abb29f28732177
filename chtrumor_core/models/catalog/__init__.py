"""Models as folders: their format, their cards and which are in use. Nothing here imports torch."""
