"""The pages, calls and actions that all types of record share."""
