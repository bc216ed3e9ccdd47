"""Testing a prompt: coverage and expectations."""
