"""Renders for agents: conversations, fetchers, counts of holes, and captures."""
