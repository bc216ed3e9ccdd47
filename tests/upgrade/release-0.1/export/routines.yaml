- slug: holiday-freeze
  name: Holiday freeze
  description: Holds back all but critical fixes.
  is_active: false
- slug: ship-a-change
  name: Ship a change
  description: Takes a task from ready to merged.
  is_active: true
