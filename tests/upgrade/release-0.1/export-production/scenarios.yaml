- slug: discount-bug
  name: Discount bug
  run: task_task
  project: storefront
  task: discount-codes-ignore-their-end-date
  agent: builder
  step: implement
- slug: double-charge-review
  name: Double charge review
  run: gate_eval
  project: storefront
  task: a-double-click-on-pay-charges-twice
  agent: checker
  step: review
  previous_output: Each checkout now sends an idempotency key. test_double_submit sends two requests at once, and passes.
- slug: refund-question
  name: Refund question
  run: chat_task
  project: storefront
  agent: builder
  message: Why do refunds take two days?
- slug: waiting-for-a-refund
  name: Waiting for a refund
  run: chat_task
  project: help-centre
  agent: helpdesk
  message: I sent my boots back on Monday. Where is my money?
  conversation_id: conv-sample-1
- slug: weekly-advisories
  name: Weekly advisories
  run: cron_task
  project: storefront
  task: check-dependencies-for-advisories
  agent: builder
  scheduled_at: '2027-01-04T06:00:00Z'
