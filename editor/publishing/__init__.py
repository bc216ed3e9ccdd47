"""Labels, releases, reviews, and what protects a published prompt."""
