<memory>
  {% for item in memories %}
  {% if item.content %}
  <item category="{{ item.category }}">{{ item.content }}</item>
  {% endif %}
  {% endfor %}
</memory>
