- slug: apologise-once-then-solve-the-problem
  project: help-centre
  category: tone
  content: Apologise once, then solve the problem.
- slug: the-team-prefers-short-answers-with-a-link-to-the-code
  project: storefront
  category: style
  content: The team prefers short answers with a link to the code.
- slug: refunds-settle-nightly-at-0200-utc
  project: storefront
  category: payments
  content: Refunds settle nightly, at 02:00 UTC.
