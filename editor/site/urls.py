from django.contrib.auth.views import LogoutView
from django.urls import URLPattern, URLResolver, include, path

from editor.accounts.views import members, teams, tokens
from editor.accounts.views import people as accounts
from editor.common import error_pages as errors
from editor.editing.views import choice, history, page, preview, proving, reference, saving, suggestions, use
from editor.overview.views import activity, home, search
from editor.publishing.views import dialog as publishing
from editor.publishing.views import releases
from editor.records.views import changing as record_changes
from editor.records.views import reading as records
from editor.serving.views import captures
from editor.serving.views import fetchers as request_context
from editor.site.api import api
from editor.transfer import views as transfer

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error

template_urls = [
    path("", page.editor_page, name="editor"),
    path("preview/", preview.preview, name="preview"),
    path("completions/", suggestions.completions, name="completions"),
    path("variables/", suggestions.variables, name="variables"),
    path("use/", use.use, name="use"),
    path("coverage/", proving.coverage, name="coverage"),
    path("run/panel/", proving.run_panel, name="run-panel"),
    path("run/", proving.run, name="run"),
    path("choose/", choice.choose, name="choose"),
    path("scenario/", choice.save_scenario, name="save-scenario"),
    path("draft/", saving.keep_draft, name="keep-draft"),
    path("draft/discard/", saving.discard_draft, name="discard-draft"),
    path("save/", saving.save, name="save-version"),
    path("catch-up/", saving.catch_up, name="catch-up"),
    path("presence/", saving.presence, name="presence"),
    path("history/", history.history, name="history"),
    path("compare/", history.compare, name="compare"),
    path("versions/<int:number>/", history.version, name="version"),
    path("versions/<int:number>/restore/", history.restore, name="restore-version"),
    path("publish/", publishing.publish, name="publish"),
    path("labels/<slug:label>/remove/", publishing.remove_label, name="remove-label"),
]

release_urls = [
    path("", releases.release, name="release"),
    path("approve/", releases.approve, name="approve"),
    path("close/", releases.close, name="close-review"),
    path("comment/", releases.comment, name="comment"),
    path("roll-back/", releases.roll_back, name="roll-back"),
]

team_urls: list[URLPattern | URLResolver] = [
    path("", home.overview, name="overview"),
    path("templates/<str:name>/", include(template_urls)),
    path("reference/", reference.reference, name="reference"),
    path("used-by/<path:name>/", reference.used_by, name="used-by"),
    path("problems/", home.problem_templates, name="problem-templates"),
    path("search/", search.search, name="search"),
    path("activity/", activity.activity, name="activity"),
    path("activity/<int:pk>/", activity.entry, name="entry"),
    path("releases/", releases.release_list, name="releases"),
    path("releases/<int:pk>/", include(release_urls)),
    path("members/", members.member_list, name="members"),
    path("members/invite/", members.invite, name="invite"),
    path("members/<int:pk>/level/", members.change_level, name="change-level"),
    path("members/<int:pk>/remove/", members.remove, name="remove-member"),
    path("members/leave/", members.leave, name="leave"),
    path("invitations/<int:pk>/revoke/", members.revoke_invitation, name="revoke-invitation"),
    path("transfer/", transfer.transfer, name="transfer"),
    path("transfer/upload/", transfer.upload, name="upload"),
    path("transfer/export.zip", transfer.export_zip, name="export-zip"),
    path("transfer/tasks.csv", transfer.export_tasks, name="export-tasks"),
    path("roles/<str:key>/prompt-config/", transfer.export_role, name="export-role"),
    path("captures/", captures.capture_list, name="captures"),
    path("captures/set/", captures.set_capture, name="set-capture"),
    path("captures/<int:pk>/", captures.capture, name="capture"),
    path("tokens/", tokens.token_list, name="tokens"),
    path("tokens/<int:pk>/revoke/", tokens.revoke, name="revoke-token"),
    path("check-field/<slug:kind>/", request_context.check_field, name="check-field"),
    path("context-variables/<str:key>/fetch/", request_context.fetch_now, name="fetch-now"),
    path("context-variables/<str:key>/sample/", request_context.keep_sample, name="keep-sample"),
    path("settings/", teams.team_settings, name="settings"),
    path("settings/delete/", teams.delete_team, name="delete-team"),
    path("projects/<str:key>/destroy/", record_changes.destroy_project, name="destroy-project"),
    path("tag-warning/", record_changes.tag_warning, name="tag-warning"),
    path("steps/<str:key>/move/", record_changes.move_step, name="move-step"),
    # The verb comes first in these two, so that a record may have the slug "new".
    path("new/<slug:section>/", record_changes.new_record, name="new-record"),
    path("pick/<slug:section>/", records.record_options, name="record-options"),
    path("<slug:section>/", records.record_list, name="records"),
    path("<slug:section>/<str:key>/", records.record_detail, name="record"),
    path("<slug:section>/<str:key>/reach/", records.record_reach, name="record-reach"),
    path("<slug:section>/<str:key>/edit/", record_changes.edit_record, name="edit-record"),
    path("<slug:section>/<str:key>/duplicate/", record_changes.duplicate_record, name="duplicate-record"),
    path("<slug:section>/<str:key>/remove/", record_changes.remove_record, name="remove-record"),
    path("<slug:section>/<str:key>/restore/", record_changes.restore_record, name="restore-record"),
]

urlpatterns = [
    path("api/v1/", api.urls),
    path("", home.home, name="home"),
    path("t/<str:team>/", include(team_urls)),
    path("healthz", home.health, name="health"),
    path("sign-in/", accounts.SignIn.as_view(), name="sign-in"),
    path("sign-in/<slug:secret>/", accounts.sign_in_by_link, name="sign-in-link"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("forgotten-password/", accounts.forgotten_password, name="forgotten-password"),
    path("reset/<uidb64>/<token>/", accounts.ResetPassword.as_view(), name="reset-password"),
    path("join/<slug:secret>/", members.join, name="join"),
    path("account/", accounts.account, name="account"),
    path("account/password/", accounts.password, name="password"),
    path("teams/", teams.team_list, name="teams"),
    path("teams/new/", teams.new_team, name="new-team"),
]
