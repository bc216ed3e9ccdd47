"""Parse a source into a tree, and report its syntax errors."""
