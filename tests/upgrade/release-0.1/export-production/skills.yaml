- slug: commit-messages
  name: Commit messages
  instructions: Give each commit a short imperative subject, and say why in its body.
- slug: reading-a-diff
  name: Reading a diff
  instructions: This is newer than every folder.
