- slug: builder
  name: Builder
  description: Fixes bugs and builds features in the shop.
  model: sample-large
  role: developer
  scopes:
  - tasks:read
  - tasks:write
  abilities:
  - debug-a-failing-test
  - write-a-migration
  skills:
  - commit-messages
  domains:
  - planning
  mcp_servers:
  - issue-tracker
  delegates:
  - checker
- slug: checker
  name: Checker
  description: Reviews each change before it is merged.
  model: sample-large
  role: reviewer
  scopes:
  - tasks:read
  skills:
  - reading-a-diff
- slug: helpdesk
  name: Helpdesk
  description: Gives customers their first answer.
  model: sample-small
  role: support
  mcp_servers:
  - orders
  delegates:
  - builder
