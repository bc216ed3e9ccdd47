"""The home page, search and the activity log."""
