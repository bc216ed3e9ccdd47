<available_mcp_servers>
  {% for server in available.mcp_servers %}
  <server name="{{ server.name }}" description="{{ server.description }}"/>
  {% endfor %}
  {% if agent.scopes %}
  <platform scopes="{{ agent.scopes }}"/>
  {% endif %}
</available_mcp_servers>
