"""How the API knows who is calling."""

from django.http import HttpRequest
from ninja.security import HttpBearer

from editor.accounts.queries import find_token
from editor.models import Token


class TokenAuth(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Token | None:
        return find_token(token)
