"""Work that outlives a request, on a task queue in the same database."""
