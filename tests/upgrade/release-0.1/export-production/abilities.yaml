- slug: debug-a-failing-test
  name: Debug a failing test
  activation_condition: A test fails, and the cause is not plain from its output.
  prompt: Run the test alone. Form one guess at a time, and check it before you change any code.
- slug: write-a-migration
  name: Write a migration
  activation_condition: A model changes.
  prompt: Write a migration that can be reversed and that locks no large table.
