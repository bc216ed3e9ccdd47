- slug: commit-messages
  name: Commit messages
  instructions: Give each commit a short imperative subject, and say why in its body.
- slug: reading-a-diff
  name: Reading a diff
  instructions: 'Read the tests first. Then look for what the change forgot: errors, limits and old data.'
