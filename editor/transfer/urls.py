from django.urls import path

from editor.transfer import views

team_urls = [
    path("transfer/", views.transfer, name="transfer"),
    path("transfer/upload/", views.upload, name="upload"),
    path("transfer/export.zip", views.export_zip, name="export-zip"),
    path("transfer/tasks.csv", views.export_tasks, name="export-tasks"),
    path("roles/<str:key>/prompt-config/", views.export_role, name="export-role"),
]
