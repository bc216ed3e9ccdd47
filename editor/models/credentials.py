from django.core.exceptions import ValidationError
from django.db import models

from editor.models.fields import Sealed
from editor.models.sealing import seal, unseal
from galley.records.endpoints import origin_of
from galley.text.headers import read_header_lines


class Credentialed(models.Model):
    """A record that may hold a credential, which is bound to the receiver that it was entered for."""

    credential = Sealed(blank=True)

    credential_header: str
    # A credential to store in place of the old one; "" removes it.
    new_credential: str | None = None

    class Meta:
        abstract = True

    @property
    def origin(self) -> str:
        """What the credential is bound to. Once this changes, the credential no longer opens."""
        raise NotImplementedError

    @property
    def receiver(self) -> str:
        return self.origin

    def check_can_send_credential(self) -> None:
        raise NotImplementedError

    def bind_credential(self) -> None:
        if self.new_credential is not None:
            if not (self.new_credential.isprintable() and self.new_credential.isascii()):
                raise ValidationError({"credential": "A credential is one line of ASCII text."})
            self.credential = self.new_credential and seal({"origin": self.origin, "value": self.new_credential})
            self.new_credential = None
        if not self.credential:
            return
        self.check_can_send_credential()
        if self.opened_credential() is None:
            raise ValidationError({"credential": f"The stored credential is not for {self.receiver}. Enter it again."})

    def opened_credential(self) -> str | None:
        opened = unseal(self.credential)
        return str(opened["value"]) if opened.get("origin") == self.origin else None


class CalledWithCredential(Credentialed):
    """Galley sends its credential to the server that its URL names."""

    url: str

    class Meta:
        abstract = True

    @property
    def origin(self) -> str:
        return origin_of(self.url)

    def check_can_send_credential(self) -> None:
        if not self.origin:
            raise ValidationError({"url": "With a credential, the URL's scheme, host and port cannot hold tags."})


class HandsOutCredential(Credentialed):
    """A render hands its credential to the agent, as one more of its headers."""

    headers: str

    class Meta:
        abstract = True

    @property
    def handed_as(self) -> str:
        return self.credential_header or "Authorization"

    def check_can_send_credential(self) -> None:
        if self.handed_as.lower() in map(str.lower, read_header_lines(self.headers)):
            advice = "Remove that line, or name another credential header."
            raise ValidationError({"headers": f"{self.handed_as} is the credential's header too. {advice}"})
