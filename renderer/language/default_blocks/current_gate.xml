<gate_evaluation>
  {% if gate.criteria %}
  <criteria>{{ gate.criteria }}</criteria>
  {% endif %}
  {% if gate.previous_output %}
  <previous_output>{{ gate.previous_output }}</previous_output>
  {% endif %}
</gate_evaluation>
