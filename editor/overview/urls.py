from django.urls import path

from editor.overview.views import activity, home, search

team_urls = [
    path("", home.overview, name="overview"),
    path("problems/", home.problem_templates, name="problem-templates"),
    path("search/", search.search, name="search"),
    path("activity/", activity.activity, name="activity"),
    path("activity/<int:pk>/", activity.entry, name="entry"),
    path("activity/<int:pk>/changes/", activity.entry_changes, name="entry-changes"),
]

urlpatterns = [
    path("", home.home, name="home"),
]
