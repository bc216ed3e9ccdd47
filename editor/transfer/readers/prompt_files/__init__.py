"""Readers of prompts that were written for Jinja or for another tool. Each becomes a template in Jinja syntax."""
