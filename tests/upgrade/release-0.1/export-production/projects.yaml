- slug: help-centre
  id: 54a8a7fd-6fea-45b3-8c86-b80e7ca9dae8
  name: Help centre
  description: The articles and saved replies that support works from. It has no repository.
  metadata:
    languages: English, German, Japanese
- slug: storefront
  id: 40522dbe-e170-4186-94a8-ba51e1ae585c
  name: Storefront
  description: 'The web shop: catalogue, basket, checkout and refunds.'
  working_dir: /srv/storefront
  metadata:
    stack: Django & htmx
    tests: pytest
    deploys: weekdays before 15:00
  repo_url: https://git.example.com/sample/storefront.git
  target_branch: main
