- name: customer
  description: 'The signed-in customer. The URL is made up: previews use the sample.'
  schema:
    type: object
    properties:
      name:
        type: string
        description: The name on the account.
      plan:
        enum:
        - free
        - plus
        description: The customer's plan.
      orders:
        type: array
        description: Recent orders, oldest first.
        items:
          type: object
          properties:
            id:
              type: string
            status:
              type: string
  sample:
    name: Sample Customer
    plan: plus
    orders:
    - id: A-1001
      status: delivered
    - id: A-1002
      status: refund pending
  url: http://127.0.0.1:8147/customers/{{ headers.x-customer-id }}
  method: GET
  transform: customer
  timeout: 10.0
  only_with:
  - headers.x-customer-id
  trigger: initialization
  credential_header: Authorization
