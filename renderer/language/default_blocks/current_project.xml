<project id="{{ project.id }}" name="{{ project.name }}">
  {% if project.description %}
  <description>{{ project.description }}</description>
  {% endif %}
  {% if project.working_dir %}
  <working_dir>{{ project.working_dir }}</working_dir>
  {% endif %}
  {% if project.repo_url or git.branch or git.target_branch or git.work_dir %}
  <git>
    {% if project.repo_url %}
    <repository>{{ project.repo_url }}</repository>
    {% endif %}
    {% if git.branch %}
    <branch>{{ git.branch }}</branch>
    {% endif %}
    {% if git.target_branch %}
    <target_branch>{{ git.target_branch }}</target_branch>
    {% endif %}
    {% if git.work_dir %}
    <work_dir>{{ git.work_dir }}</work_dir>
    {% endif %}
  </git>
  {% endif %}
  {% if project.documents %}
  <documents>
    {% for document in project.documents %}
    <document name="{{ document.name }}">{{ document.content }}</document>
    {% endfor %}
  </documents>
  {% endif %}
</project>
