"""Evidence about a prompt: coverage and expectations."""
