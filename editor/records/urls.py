from django.urls import path

from editor.records.views import changing, parts, reading, tasks

team_urls = [
    path("projects/<str:key>/destroy/", changing.destroy_project, name="destroy-project"),
    path("tag-warning/", changing.tag_warning, name="tag-warning"),
    path("slot-warning/", parts.slot_warning, name="slot-warning"),
    # The verb comes first in these, so that a record may have the slug "new".
    path("new/<slug:section>/", changing.new_record, name="new-record"),
    path("pick/<slug:section>/", reading.record_options, name="record-options"),
    path("change/tasks/", tasks.change_tasks, name="change-tasks"),
    path("delete/tasks/", tasks.delete_tasks, name="delete-tasks"),
    path("<slug:section>/", reading.record_list, name="records"),
    path("<slug:section>/<str:key>/", reading.record_detail, name="record"),
    path("<slug:section>/<str:key>/reach/", reading.record_reach, name="record-reach"),
    path("<slug:section>/<str:key>/edit/", changing.edit_record, name="edit-record"),
    path("<slug:section>/<str:key>/duplicate/", changing.duplicate_record, name="duplicate-record"),
    path("<slug:section>/<str:key>/remove/", changing.remove_record, name="remove-record"),
    path("<slug:section>/<str:key>/move/", parts.move_part, name="move-part"),
    path("<slug:section>/<str:key>/restore/", changing.restore_record, name="restore-record"),
]
