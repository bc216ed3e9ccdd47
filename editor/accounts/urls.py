from django.contrib.auth.views import LogoutView
from django.urls import path

from editor.accounts.views import members, people, stepping_down, teams, tokens

team_urls = [
    path("members/", members.member_list, name="members"),
    path("members/invite/", members.invite, name="invite"),
    path("members/<int:pk>/level/", stepping_down.change_level, name="change-level"),
    path("members/<int:pk>/remove/", stepping_down.remove, name="remove-member"),
    path("members/leave/", stepping_down.leave, name="leave"),
    path("invitations/<int:pk>/revoke/", members.revoke_invitation, name="revoke-invitation"),
    path("tokens/", tokens.token_list, name="tokens"),
    path("tokens/<int:pk>/keep/", tokens.keep, name="keep-token"),
    path("tokens/<int:pk>/revoke/", tokens.revoke, name="revoke-token"),
    path("settings/", teams.team_settings, name="settings"),
    path("settings/delete/", teams.delete_team, name="delete-team"),
]

urlpatterns = [
    path("sign-in/", people.SignIn.as_view(), name="sign-in"),
    path("sign-in/<slug:secret>/", people.sign_in_by_link, name="sign-in-link"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("forgotten-password/", people.forgotten_password, name="forgotten-password"),
    path("reset/<uidb64>/<token>/", people.ResetPassword.as_view(), name="reset-password"),
    path("join/<slug:secret>/", members.join, name="join"),
    path("account/", people.account, name="account"),
    path("account/password/", people.password, name="password"),
    path("teams/", teams.team_list, name="teams"),
    path("teams/new/", teams.new_team, name="new-team"),
]
