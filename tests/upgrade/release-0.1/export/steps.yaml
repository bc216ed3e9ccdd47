- slug: implement
  name: Implement
  routine: ship-a-change
  metadata:
    max_attempts: 3
- slug: review
  name: Review
  routine: ship-a-change
  metadata:
    on_fail: Implement
  criteria: The acceptance criteria are met, a test covers the change, and nothing unrelated has changed.
- slug: merge
  name: Merge
  routine: ship-a-change
