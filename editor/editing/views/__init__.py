"""The editor page, and the requests that it makes while someone types."""
