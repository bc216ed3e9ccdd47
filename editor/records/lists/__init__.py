"""What a list of records shows, and how it is searched, filtered and sorted."""
