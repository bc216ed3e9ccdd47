<available_skills>
  {% for skill in available.skills %}
  <skill name="{{ skill.name }}">
    {% if skill.instructions %}
    <instructions>{{ skill.instructions }}</instructions>
    {% endif %}
  </skill>
  {% endfor %}
</available_skills>
