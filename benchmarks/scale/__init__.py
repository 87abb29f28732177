"""A million posts on one machine. docs/scale.md has the commands and the results."""
