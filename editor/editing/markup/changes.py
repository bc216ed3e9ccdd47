"""How two versions' settings differ."""

from collections.abc import Mapping

from django.utils.safestring import SafeString

from editor.common.diff import diff_html
from galley.records.versions import SETTINGS


def settings_diffs(old: Mapping[str, str], new: Mapping[str, str]) -> list[tuple[str, SafeString]]:
    """Return the name and the diff of each setting that differs."""
    return [(name, diff_html(old[name], new[name], unfoldable=False)) for name in SETTINGS if old[name] != new[name]]
