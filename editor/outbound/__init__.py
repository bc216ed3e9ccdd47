"""All outbound HTTP. Never call it inside a transaction."""
