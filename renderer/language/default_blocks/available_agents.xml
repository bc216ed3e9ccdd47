<available_agents>
  {% for agent in available.agents %}
  <agent id="{{ agent.id }}" name="{{ agent.name }}" description="{{ agent.description }}" model="{{ agent.model }}"/>
  {% endfor %}
</available_agents>
