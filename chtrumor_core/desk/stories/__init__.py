"""Stories: putting claims into them, and what people do with them."""
