"""The front end for Jinja syntax. It builds the same tree as Galley's own."""
