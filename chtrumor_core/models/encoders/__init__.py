"""Pretrained encoders: finding, loading and adapting them."""
