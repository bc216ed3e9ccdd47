- slug: architecture
  name: Architecture
  project: storefront
  content: Checkout calls the payment provider through payments/gateway.py. Refunds wait in a queue for the nightly batch.
- slug: conventions
  name: Conventions
  project: storefront
  content: Money is a whole number of cents. Times are stored in UTC. Each migration can be reversed.
- slug: returns-policy
  name: Returns policy
  project: help-centre
  content: Unworn items can be returned within 30 days. A refund reaches the card two working days after we get the parcel.
