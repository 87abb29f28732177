"""Stance and veracity: the Coupled Hierarchical Transformer (Yu et al. 2020)."""
