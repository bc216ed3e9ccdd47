import re
from urllib.parse import parse_qsl

import jmespath
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.db.models import Q
from jmespath.exceptions import JMESPathError

from editor.models.credentials import Credentialed
from editor.models.declarations import Declared, Variable
from editor.models.fields import HeaderLines, JsonText, Line, Text, Words, as_validation_error, storable
from editor.models.people import Level
from galley.serving.declarations import has_short_form
from galley.serving.fetchers import DEFAULT_TIMEOUT, Fetcher, as_tag
from galley.serving.field_templates import HEADER_NAME, FieldTemplate, check_holds_no_key, read_header_lines
from galley.text import json_text


def _jmespath(expression: str) -> None:
    try:
        jmespath.compile(expression)
    except (JMESPathError, RecursionError):
        raise ValidationError("This is not a JMESPath expression, such as data.user.") from None


class ContextVariable(Declared, Credentialed):
    """JSON about a request. With a URL it is fetched; without one, callers bring it."""

    class Trigger(models.TextChoices):
        INITIALIZATION = "initialization", "Once per conversation"
        INVOCATION = "invocation", "On every render"

    sample = Text(blank=True, help_text="What previews show, as JSON.")
    default = Text(blank=True, help_text="JSON for a render whose fetch fails or is skipped.")
    url = models.CharField(
        "URL",
        max_length=2000,
        blank=True,
        validators=[storable],
        help_text="Leave it blank if callers bring the value.",
    )
    method = models.CharField(
        max_length=6, choices={verb: verb for verb in ("GET", "POST", "PUT", "PATCH")}, default="GET"
    )
    request_headers = HeaderLines()
    body = JsonText(blank=True, help_text="JSON. Each string in it is a template.")
    transform = models.CharField(
        max_length=2000,
        blank=True,
        validators=[storable, _jmespath],
        help_text="JMESPath, run on the reply before the schema.",
    )
    timeout = models.FloatField(
        "timeout in seconds", default=DEFAULT_TIMEOUT, validators=[MinValueValidator(0.01), MaxValueValidator(60)]
    )
    only_with = Words("skip it without")
    trigger = models.CharField(max_length=20, choices=Trigger, default=Trigger.INITIALIZATION)
    credential_header = Line(
        default="Authorization",
        validators=[RegexValidator(rf"\A\??{HEADER_NAME}\Z")],
        help_text="Or a query parameter, as ?api_key.",
    )

    value_fields = ("sample", "default")
    level_to_edit = Level.ADMIN

    def clean(self) -> None:
        super().clean()
        if self.url:
            self.check_url()
        if self.body.strip() and self.method == "GET":
            raise ValidationError({"body": "A GET request has no body. Use POST."})
        self.only_with = [re.sub(r"^headers\..*", lambda name: name[0].lower(), name) for name in self.only_with]
        with as_validation_error("url"):
            for name, source in parse_qsl(self.url.partition("?")[2]):
                check_holds_no_key(name, source)
        with as_validation_error("body"):
            for name, source in re.findall(r'"([\w-]+)"\s*:\s*"([^"]*)', self.body):
                check_holds_no_key(name, source)
        self.bind_credential()

    def name_error(self) -> str | None:
        if Variable.of(self.team).filter(Q(name=self.name) | Q(name__startswith=f"{self.name}.")).exists():
            return f"{self.name} is a team variable, which would hide this."
        return None if self.name.isidentifier() else "Use only letters, digits and _, and start with a letter."

    @property
    def path(self) -> str:
        return f"contextVariable.{self.name}"

    @property
    def used_as(self) -> tuple[str, ...]:
        return (self.path, self.name) if has_short_form(self.name) else (self.path,)

    @property
    def takes_text(self) -> bool:
        return False

    def field_templates(self) -> dict[str, list[FieldTemplate]]:
        headers, body = read_header_lines(self.request_headers), json_text.load(self.body)
        fetcher = Fetcher({"name": self.name, "url": self.url, "request_headers": headers, "body": body})
        return {
            "url": [fetcher.url],
            "request_headers": list(fetcher.headers.values()),
            "body": fetcher.fields[1 + len(headers) :],
            "only_with": [FieldTemplate(self.name, as_tag(name)) for name in self.only_with],
        }
