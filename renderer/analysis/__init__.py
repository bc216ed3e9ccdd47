"""Check a tree against what a team has declared, without rendering it."""
