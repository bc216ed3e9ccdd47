"""Two texts compared, side by side or inline."""

from html import escape

from django.utils.safestring import SafeString, mark_safe

from galley.text.diff import MAX_CHANGES, Line, Stretch, compare


def diff_html(old: str, new: str, *, side_by_side: bool = False, unfoldable: bool = True) -> SafeString:
    """Return a diff as HTML, or "" for equal texts. Without `unfoldable`, lines far from a change are left out."""
    rows = _paired_rows if side_by_side else _inline_rows
    parts = []
    for stretch in compare(old, new):
        count = f"{stretch.length:,} unchanged lines" if stretch.kind == "folded" else ""
        if stretch.is_rest:
            parts.append(f"<p>After {MAX_CHANGES:,} changes, the rest is shown whole, with any unchanged lines.</p>")
        if stretch.kind != "folded":
            parts.append(rows(stretch))
        elif unfoldable:
            parts.append(f"<details><summary>{count}</summary>{rows(stretch)}</details>")
        else:
            parts.append(f"<p>{count}</p>")
    return mark_safe(f'<div class="diff">{"".join(parts)}</div>' if parts else "")


def _inline_rows(stretch: Stretch) -> str:
    if stretch.kind != "changed":
        return "".join(_line(line, "") for line in stretch.new)
    return "".join([*(_line(line, "del") for line in stretch.old), *(_line(line, "ins") for line in stretch.new)])


def _paired_rows(stretch: Stretch) -> str:
    left, right = ("del", "ins") if stretch.kind == "changed" else ("", "")
    return "".join(f'<div class="pair">{_line(old, left)}{_line(new, right)}</div>' for old, new in stretch.pairs)


def _line(line: Line | None, tag: str) -> str:
    if line is None:
        return '<div class="line gap"></div>'
    text = "".join(f"<{tag}>{escape(text)}</{tag}>" if changed else escape(text) for text, changed in line.spans)
    return f'<div class="line {tag}" data-number="{line.number}">{text}</div>'
