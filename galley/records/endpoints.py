"""Model servers, and the checks on any URL that Galley calls."""

import re
from urllib.parse import parse_qsl, urlsplit

from galley.records.fields import Chars, Flag, Line, Slug, Words
from galley.records.levels import Level
from galley.records.record_type import Carrier, RecordType
from galley.text.headers import HEADER_NAME, MASK, check_holds_no_key


def origin_of(url: str) -> str:
    """Return a URL's scheme, host and port, or "" if a tag stands in any of them."""
    match = re.match(r"https?://[^/?#{}@\\\s]+(?=[/?#]|$)", url, re.IGNORECASE)
    return match[0].lower() if match else ""


def query_of(url: str) -> list[tuple[str, str]]:
    return parse_qsl(url.partition("?")[2])


def check_url(url: str) -> None:
    if not re.match(r"https?://[^/?#]", url, re.IGNORECASE):
        raise ValueError("A URL starts with http:// or https://, and then a host.")
    if "@" in re.split(r"[/?#]", url)[2]:
        raise ValueError("Keep the user name and password out of the URL: use the credential.")
    try:
        _ = urlsplit(origin_of(url)).port
    except ValueError:
        raise ValueError("The host or the port is not valid.") from None
    for name, source in query_of(url):
        check_holds_no_key(name, source)


def check_credential_place(name: str) -> None:
    if not re.fullmatch(rf"\??{HEADER_NAME}", name):
        raise ValueError("Name a header, such as api-key, or a query parameter, such as ?key.")


def _check_header_name(name: str) -> None:
    if not re.fullmatch(HEADER_NAME, name):
        raise ValueError("Name a header, such as x-api-key.")


# The header in which a render hands out the stored credential of an MCP server or a delegation.
HANDED_CREDENTIAL_HEADER = Line(
    help="Authorization, unless you name another.", check=_check_header_name, changed_by=Level.ADMIN
)


def _without_query(url: str) -> str:
    """Hide a URL's query, since a key there may go by any name."""
    address, mark, _ = url.partition("?")
    return f"{address}?{MASK}" if mark else address


ENDPOINT = RecordType(
    noun="endpoint",
    about="An endpoint is an OpenAI-compatible server, for the editor's Run tab.",
    fields={
        "slug": Slug(in_form=False),
        "name": Line(required=True),
        "url": Chars(
            label="base URL",
            required=True,
            max_length=2000,
            help="Up to /chat/completions, as in https://api.openai.com/v1.",
            check=check_url,
            redact=_without_query,
        ),
        "credential_header": Line(
            label="send the key as",
            required=True,
            default="Authorization",
            help="In Authorization it is a bearer token. Or name another header, or a parameter as ?key.",
            check=check_credential_place,
        ),
        "model_names": Words(label="models", required=True),
        "has_developer_role": Flag(
            label="takes the developer role", help="Otherwise that text goes into the system message."
        ),
    },
    read_by=Level.VIEWER,
    changed_by=Level.ADMIN,
    carried_by=Carrier.API,
    is_instruction=False,
    searched=("name", "slug"),
    columns=("url", "model_names"),
    group="settings",
)
