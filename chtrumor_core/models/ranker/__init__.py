"""Check-worthiness: encoder + CNN (Alkhalifa et al. 2020)."""
