<available_abilities>
  {% for ability in available.abilities %}
  <ability name="{{ ability.name }}" activation_condition="{{ ability.activation_condition }}"/>
  {% endfor %}
</available_abilities>
