from django.urls import include, path

from editor.accounts import urls as accounts
from editor.editing import urls as editing
from editor.overview import urls as overview
from editor.publishing import urls as publishing
from editor.records import urls as records
from editor.reviewing import urls as reviewing
from editor.serving import urls as serving
from editor.site import views
from editor.site.api import api
from editor.transfer import urls as transfer

handler400 = views.bad_request
handler403 = views.forbidden
handler404 = views.not_found
handler500 = views.server_error

# The records' addresses come last, since they take any first word for a type of record.
_ROOMS = (editing, publishing, reviewing, overview, accounts, transfer, serving, records)

urlpatterns = [
    path("api/v1/", api.urls),
    path("t/<str:team>/", include([url for room in _ROOMS for url in room.team_urls])),
    path("healthz", views.health, name="health"),
    *overview.urlpatterns,
    *accounts.urlpatterns,
]
