- slug: issue-tracker
  name: Issue tracker
  description: Reads and updates tasks.
- slug: orders
  name: Orders
  description: Looks up orders and starts refunds.
  headers:
    Authorization: Bearer {{ headers.x-shop-token }}
