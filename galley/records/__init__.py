"""The types of record."""
