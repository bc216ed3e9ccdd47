- name: shop_name
  description: The name that customers know the shop by.
  sample: Sample Outfitters
  default: our shop
