"""What both models share in training, saving and loading."""
