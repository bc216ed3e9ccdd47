"""From a request and plain records to a prompt."""
