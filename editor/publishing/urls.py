from django.urls import include, path

from editor.publishing.views import dialog, releases

template_urls = [
    path("publish/", dialog.publish, name="publish"),
    path("labels/<slug:label>/remove/", dialog.remove_label, name="remove-label"),
]

team_urls = [
    path("releases/", releases.release_list, name="releases"),
    path("releases/<int:pk>/roll-back/", releases.roll_back, name="roll-back"),
    path("labels/", releases.compare_labels, name="compare-labels"),
    path("labels/promote/", dialog.promote_all, name="promote-all"),
    path("templates/<str:name>/", include(template_urls)),
]
