"""The conversation about a review, its page and its calls, whether it is of versions or of a record."""
