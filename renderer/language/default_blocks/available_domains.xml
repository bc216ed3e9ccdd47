<available_domains>
  {% for domain in available.domains %}
  <domain name="{{ domain.name }}" command="{{ domain.command }}" description="{{ domain.description }}" category="{{ domain.category }}"/>
  {% endfor %}
</available_domains>
