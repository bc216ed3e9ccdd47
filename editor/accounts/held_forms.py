"""A form that came after its sign-in had ended. The pages carry it along, until it can be sent again."""

from typing import NamedTuple

from django.conf import settings
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from editor.common.replies import from_script

_SALT = "held form"
_LONGEST_UNSHOWN = 3


class HeldForm(NamedTuple):
    action: str
    fields: list[tuple[str, str]]
    # The names of the passwords and keys that it had, which are never sent back to a browser.
    secrets: list[str]

    @classmethod
    def of(cls, request: HttpRequest) -> "HeldForm | None":
        """Return what a request posted, unless a script sent it, or another site, which could use this to forge it."""
        own = (f"{request.scheme}://{request.get_host()}", *settings.CSRF_TRUSTED_ORIGINS)
        if request.method != "POST" or from_script(request) or request.headers.get("Origin") not in own:
            return None
        sent = [(name, text) for name, texts in request.POST.lists() for text in texts if name != "csrfmiddlewaretoken"]
        secrets = [name for name, text in sent if text and ("password" in name or name == "credential")]
        return cls(request.get_full_path(), [(name, text) for name, text in sent if name not in secrets], secrets)

    @classmethod
    def unpack(cls, packed: str) -> "HeldForm | None":
        try:
            return cls(*signing.loads(packed, salt=_SALT))
        except signing.BadSignature:
            return None

    @property
    def packed(self) -> str:
        return signing.dumps(self, salt=_SALT, compress=True)

    @property
    def typed(self) -> list[str]:
        """The texts that are worth showing, so that they can be copied whatever becomes of the form."""
        return [
            text for name, text in self.fields if len(text) > _LONGEST_UNSHOWN and name not in ("seen", "held", "pk")
        ]

    def offer(self, request: HttpRequest, status: int = 200) -> HttpResponse:
        return render(request, "accounts/send_again.html", {"held": self}, status=status)
