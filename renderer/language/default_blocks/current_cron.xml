<cron_execution>
  {% if cron.scheduled_at %}
  <scheduled_at>{{ cron.scheduled_at }}</scheduled_at>
  {% endif %}
  {% if cron.task %}
  <task>
    {% if cron.task.id %}
    <id>{{ cron.task.id }}</id>
    {% endif %}
    {% if cron.task.slug %}
    <slug>{{ cron.task.slug }}</slug>
    {% endif %}
    {% if cron.task.title %}
    <title>{{ cron.task.title }}</title>
    {% endif %}
    {% if cron.task.description %}
    <description>{{ cron.task.description }}</description>
    {% endif %}
    {% if cron.task.acceptance_criteria %}
    <acceptance_criteria>{{ cron.task.acceptance_criteria }}</acceptance_criteria>
    {% endif %}
    {% if cron.task.tags %}
    <tags>{{ cron.task.tags }}</tags>
    {% endif %}
    {% if cron.task.source %}
    <source>{{ cron.task.source }}</source>
    {% endif %}
    {% if cron.task.status %}
    <status>{{ cron.task.status }}</status>
    {% endif %}
    {% if cron.task.priority %}
    <priority>{{ cron.task.priority }}</priority>
    {% endif %}
    {% if cron.task.type %}
    <type>{{ cron.task.type }}</type>
    {% endif %}
    {% if cron.task.complexity or cron.task.complexity == 0 %}
    <complexity>{{ cron.task.complexity }}</complexity>
    {% endif %}
  </task>
  {% endif %}
</cron_execution>
