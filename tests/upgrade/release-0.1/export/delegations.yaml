- slug: helpdesk-to-builder
  agent: helpdesk
  delegate: builder
  headers:
    x-locale: '{{ headers.x-locale | default("en-GB") }}'
