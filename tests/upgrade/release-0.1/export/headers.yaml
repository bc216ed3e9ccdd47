- name: x-customer-id
  description: Who is signed in to the shop.
  sample: c-1001
  schema:
    type: string
    pattern: ^c-[0-9]+$
  required: false
  secret: false
- name: x-locale
  description: The customer's locale.
  sample: en-GB
  required: false
  secret: false
- name: x-shop-token
  description: The customer's own token for the shop's API.
  required: false
  secret: true
