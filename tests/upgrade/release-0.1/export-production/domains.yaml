- slug: planning
  name: Planning
  command: /plan
  description: Breaks a feature into tasks, and changes no code.
  category: product
