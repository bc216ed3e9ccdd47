"""Text as people type it: JSON, YAML, schemas, names and differences."""
