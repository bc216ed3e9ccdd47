- slug: developer-guidance-must-stay-within-4000-characters
  scenario: discount-bug
  template: developer-guidance
  rule: max_size
  size: 4000
- slug: support-system-must-have-no-empty-variable
  scenario: waiting-for-a-refund
  template: support-system
  rule: no_holes
