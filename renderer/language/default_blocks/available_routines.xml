<available_routines>
  {% for routine in available.routines %}
  <routine id="{{ routine.id }}" name="{{ routine.name }}" description="{{ routine.description }}"/>
  {% endfor %}
</available_routines>
