"""HTML that is made too often, or in too many pieces, for page templates."""
