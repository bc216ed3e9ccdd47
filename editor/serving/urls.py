from django.urls import path

from editor.serving.views import captures, fetchers

team_urls = [
    path("captures/", captures.capture_list, name="captures"),
    path("captures/set/", captures.set_capture, name="set-capture"),
    path("captures/<int:pk>/", captures.capture, name="capture"),
    path("captures/<int:pk>/delete/", captures.delete_capture, name="delete-capture"),
    path("check-field/<slug:kind>/", fetchers.check_field, name="check-field"),
    path("context-variables/<str:key>/fetch/", fetchers.fetch_now, name="fetch-now"),
    path("context-variables/<str:key>/sample/", fetchers.keep_sample, name="keep-sample"),
]
