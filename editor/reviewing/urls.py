from django.urls import include, path

from editor.reviewing import views

release_urls = [
    path("", views.release, name="release"),
    path("approve/", views.approve, name="approve"),
    path("ask-for-changes/", views.ask_for_changes, name="ask-for-changes"),
    path("ask-again/", views.ask_again, name="ask-again"),
    path("close/", views.close, name="close-review"),
    path("comment/", views.comment, name="comment"),
    path("seen/<int:revision>/", views.note_look, name="note-look"),
]

team_urls = [path("releases/<int:pk>/", include(release_urls))]
