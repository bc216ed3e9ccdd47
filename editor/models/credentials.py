from django.core.exceptions import ValidationError
from django.db import models

from editor.models.fields import Sealed
from editor.models.sealing import seal, unseal
from galley.records.endpoints import origin_of


class Credentialed(models.Model):
    """A record with a URL and perhaps a credential, which is bound to the server that it was entered for."""

    credential = Sealed(blank=True)

    url: str
    credential_header: str
    # A credential to store in place of the old one; "" removes it.
    new_credential: str | None = None

    class Meta:
        abstract = True

    @property
    def origin(self) -> str:
        return origin_of(self.url)

    def bind_credential(self) -> None:
        if self.new_credential is not None:
            if not (self.new_credential.isprintable() and self.new_credential.isascii()):
                raise ValidationError({"credential": "A credential is one line of ASCII text."})
            self.credential = self.new_credential and seal({"origin": self.origin, "value": self.new_credential})
            self.new_credential = None
        if self.credential and not self.origin:
            raise ValidationError({"url": "With a credential, the URL's scheme, host and port cannot hold tags."})
        if self.credential and self.opened_credential() is None:
            raise ValidationError({"credential": f"The stored credential is not for {self.origin}. Enter it again."})

    def opened_credential(self) -> str | None:
        opened = unseal(self.credential)
        return str(opened["value"]) if opened.get("origin") == self.origin else None
