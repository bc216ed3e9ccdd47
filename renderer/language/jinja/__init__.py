"""Values as Jinja treats them. Jinja2 is imported only once a template in its syntax is parsed."""
