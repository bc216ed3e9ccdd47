- slug: a-double-click-on-pay-charges-twice
  id: 20082e5d-93f0-4260-b01b-3c634e4b58a1
  project: storefront
  title: A double click on Pay charges twice
  description: Two requests within 300 ms each make a charge. It happened eleven times last week.
  acceptance_criteria: |-
    - A repeated request returns the first charge.
    - A test sends both at once.
  tags:
  - payments
  - checkout
  source: user
  status: in_progress
  priority: critical
  type: bug
  complexity: 5
- slug: add-the-missing-test-for-partial-refunds
  id: 7f12ad47-972e-427b-b6d1-96a8f697c3ab
  project: storefront
  title: Add the missing test for partial refunds
  description: 'The review gate sent the refund change back: nothing tests a refund of one item out of several.'
  acceptance_criteria: '- A test refunds one of three items and checks the tax.'
  tags:
  - payments
  - tests
  source: reviewer
  status: in_progress
  priority: medium
  type: task
  complexity: 2
- slug: check-dependencies-for-advisories
  id: 126ba27d-9381-417f-b44e-d1aae5b3558d
  project: storefront
  title: Check dependencies for advisories
  description: List each dependency with a security advisory, and open a task for every one that affects us.
  tags:
  - maintenance
  - security
  source: user
  status: ready
  priority: medium
  type: task
  complexity: 1
- slug: discount-codes-ignore-their-end-date
  id: 1b5077a5-9e10-4a5b-b364-f40366eb73ab
  project: storefront
  title: Discount codes ignore their end date
  description: The code WINTER20 ended on 31 December, but checkout still takes it. The date is compared in the server's time zone.
  acceptance_criteria: |-
    - An expired code is refused, with a message that gives its end date.
    - A code works until midnight in the shop's time zone.
  tags:
  - checkout
  - pricing
  source: user
  status: ready
  priority: high
  type: bug
  complexity: 3
- slug: explain-refund-timing
  id: e45dfe94-3ab0-47b0-9b07-837875cd0966
  project: help-centre
  title: Explain refund timing
  description: One ticket in five asks where a refund is. Write the article that answers it.
  acceptance_criteria: |-
    - It is under 200 words.
    - It says that a refund takes two working days.
  tags:
  - refunds
  source: user
  status: in_progress
  priority: medium
  type: feature
  complexity: 2
- slug: let-guests-keep-a-wish-list
  id: 014eaf6d-c4ab-47ab-9542-10caaa2e4015
  project: storefront
  title: Let guests keep a wish list
  description: Guests lose their wish list when they close the tab. Keep it, and merge it into their account when they sign in.
  acceptance_criteria: |-
    - The list survives a restart of the browser.
    - Signing in loses no item and doubles none.
  tags:
  - accounts
  - frontend
  source: user
  status: open
  priority: medium
  type: feature
  complexity: 8
- slug: look-into-slow-search
  id: e0b37688-6460-4c49-99b6-a960d3e94679
  project: storefront
  title: Look into slow search
  source: user
  status: open
  priority: low
  type: task
- slug: retire-the-articles-about-the-old-app
  id: 7cb79f8e-7815-4e1a-b5a9-439f0f7108e6
  project: help-centre
  title: Retire the articles about the old app
  description: Four articles describe the app that closed last spring.
  source: user
  status: done
  priority: low
  type: task
  complexity: 1
- slug: show-delivery-dates-in-the-basket
  id: 69bfcfe5-b029-4f1e-83b4-26b0109aea80
  project: storefront
  title: Show delivery dates in the basket
  description: Shoppers leave at checkout when they first see the delivery date. Show it beside each item.
  acceptance_criteria: '- The date allows for weekends and the 15:00 cut-off.'
  tags:
  - basket
  - frontend
  source: user
  status: open
  priority: high
  type: feature
  complexity: 3
- slug: sizes-such-as-xs-vanish-from-product-pages
  id: 274a6c40-fe7e-4273-b22c-56d0f383ad71
  project: storefront
  title: Sizes such as <XS> vanish from product pages
  description: A size that holds < or & is taken for markup. See the "Trail & Road" range.
  tags:
  - catalogue
  source: user
  status: ready
  priority: medium
  type: bug
  complexity: 2
- slug: translate-返品について-into-german
  id: 41b7a19b-0f16-4898-bcc9-88abac9b0211
  project: help-centre
  title: Translate 返品について into German
  description: The Japanese returns article is the newest. Start from it, not from the English one.
  tags:
  - translation
  source: user
  status: ready
  priority: medium
  type: task
  complexity: 2
- slug: upgrade-to-the-next-django-lts
  id: 45e4f6bc-6e25-49ce-bde5-00f003528f45
  project: storefront
  title: Upgrade to the next Django LTS
  description: Clear the deprecation warnings, then upgrade.
  acceptance_criteria: '- The tests pass with warnings as errors.'
  tags:
  - maintenance
  source: user
  status: done
  priority: medium
  type: task
  complexity: 5
