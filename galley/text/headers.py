"""HTTP headers as people type them, and telling which of them hold a key."""

import re

MASK = "••••••"
HEADER_NAME = r"[A-Za-z0-9_-]+"
# Read by the header form's script too, so it keeps to what both kinds of regular expression share.
CREDENTIAL_NAMES = r"auth(?!or(?!i[sz]))|token|secret|passw|cookie|credential|signature|jwt|key(?![a-z])"


def looks_like_a_credential(header: str) -> bool:
    return bool(re.search(CREDENTIAL_NAMES, header.lower()))


def check_holds_no_key(name: str, source: str, *, is_header: bool = False) -> None:
    """Raise ValueError if a credential-like name has a key-like value, or is a header whose value has no tags."""
    outside_tags = re.sub(r"\{[{%].*?[%}]\}", " ", source[:2000])
    is_key = re.search(r"(?=[\w+/=.-]*\d)[\w+/=.-]{16,}", outside_tags) or (
        is_header and source and outside_tags == source[:2000]
    )
    if is_key and looks_like_a_credential(name):
        raise ValueError(
            f"{name} would be stored for anyone in the team to read. Use a stored credential, or a secret header."
        )


def read_header_lines(text: str) -> dict[str, str]:
    """Parse lines of `Name: template`, or raise ValueError with a message for the writer."""
    headers: dict[str, str] = {}
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        if not (match := re.fullmatch(rf"\s*({HEADER_NAME})\s*:(.*)", line)):
            raise ValueError(f"Line {number} is not a header. Write each as Name: value.")
        if match[1].lower() in map(str.lower, headers):
            raise ValueError(f"Line {number} repeats the header {match[1]}.")
        headers[match[1]] = match[2].strip()
    return headers
