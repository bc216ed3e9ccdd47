"""Records outside the database: exported folders and bundles."""
