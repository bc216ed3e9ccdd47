format: 1
label: production
