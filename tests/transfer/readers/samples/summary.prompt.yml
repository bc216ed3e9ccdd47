name: Summary
description: Sums a text up.
model: sample/small
modelParameters:
  maxTokens: 200
  topP: 0.5
responseFormat: json_schema
jsonSchema: |-
  {"name": "summary", "strict": true, "schema": {"type": "object"}}
messages:
  - role: system
    content: 'Reply as {"a": {"b": 1}}, never as {{"a": 1}} or {% this %}.'
  - role: user
    content: |
      Sum this up:
      {{input}}
testData:
  - input: A long story.
    expected: A story.
evaluators:
  - name: short
    uses: github/similarity
