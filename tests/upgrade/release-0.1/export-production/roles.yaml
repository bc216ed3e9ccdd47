- slug: developer
  name: Developer
  description: Writes and tests the code, and answers questions about it.
  system: developer-system
  developer: developer-guidance
  task_task: developer-task
  chat_task: developer-chat
  cron_task: developer-cron
- slug: reviewer
  name: Reviewer
  description: Judges finished work at a routine's gates.
  system: reviewer-system
  gate_eval: reviewer-gate
- slug: support
  name: Support
  description: Answers customers, and hands faults to a developer.
  system: support-system
  chat_task: support-chat
