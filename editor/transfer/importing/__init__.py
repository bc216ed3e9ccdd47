"""The steps of an import. It stores all or nothing, and deletes nothing."""
