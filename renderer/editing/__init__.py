"""Help a writer who is typing: completion, and the current value of each name."""
