<task>
  {% if task.id %}
  <id>{{ task.id }}</id>
  {% endif %}
  {% if task.slug %}
  <slug>{{ task.slug }}</slug>
  {% endif %}
  {% if task.title %}
  <title>{{ task.title }}</title>
  {% endif %}
  {% if task.description %}
  <description>{{ task.description }}</description>
  {% endif %}
  {% if task.acceptance_criteria %}
  <acceptance_criteria>{{ task.acceptance_criteria }}</acceptance_criteria>
  {% endif %}
  {% if task.tags %}
  <tags>{{ task.tags }}</tags>
  {% endif %}
  {% if task.source %}
  <source>{{ task.source }}</source>
  {% endif %}
  {% if task.status %}
  <status>{{ task.status }}</status>
  {% endif %}
  {% if task.priority %}
  <priority>{{ task.priority }}</priority>
  {% endif %}
  {% if task.type %}
  <type>{{ task.type }}</type>
  {% endif %}
  {% if task.complexity or task.complexity == 0 %}
  <complexity>{{ task.complexity }}</complexity>
  {% endif %}
</task>
