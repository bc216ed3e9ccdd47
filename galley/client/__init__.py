"""Galley's prompts for Python agents. See docs/client.md."""
