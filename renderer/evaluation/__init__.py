"""Render a tree with one run's values, and trace where the text came from."""
