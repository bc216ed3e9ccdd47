"""HTML that is built in Python, because page templates would be too slow for it."""
