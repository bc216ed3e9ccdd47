"""Renders for agents: conversations, fetchers, counts of empty variables, and captures."""
