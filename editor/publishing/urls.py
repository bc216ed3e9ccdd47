from django.urls import include, path

from editor.publishing.views import dialog, releases

template_urls = [
    path("publish/", dialog.publish, name="publish"),
    path("labels/<slug:label>/remove/", dialog.remove_label, name="remove-label"),
]

release_urls = [
    path("", releases.release, name="release"),
    path("approve/", releases.approve, name="approve"),
    path("close/", releases.close, name="close-review"),
    path("comment/", releases.comment, name="comment"),
    path("roll-back/", releases.roll_back, name="roll-back"),
]

team_urls = [
    path("releases/", releases.release_list, name="releases"),
    path("templates/<str:name>/", include(template_urls)),
    path("releases/<int:pk>/", include(release_urls)),
]
