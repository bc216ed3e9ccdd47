"""People, teams, members, tokens and signing in."""
