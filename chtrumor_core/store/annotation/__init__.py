"""People's labels and remarks."""
