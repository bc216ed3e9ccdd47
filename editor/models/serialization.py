"""Records as plain data and back: the one shape that the API, exported folders and renders share."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from editor.models.base import MODELS, Record, raise_faults
from editor.models.credentials import Credentialed
from editor.models.declarations import Declared
from galley.records import RECORD_TYPES
from galley.records.fields import Link, Links

# The records that each many-to-many field is to name.
Linked = Mapping[str, Iterable[Record]]
# Records by their section and key.
Loaded = Mapping[tuple[str, str], Record]


def with_related(rows: QuerySet[Any]) -> QuerySet[Any]:
    """Load the related rows that `serialize` reads along with these."""
    links: Mapping[str, Link] = rows.model.declaration.links
    many = [name for name, link in links.items() if isinstance(link, Links)]
    single = [name if link.required else _with_parent(name, link) for name, link in links.items() if name not in many]
    return (rows.select_related(*single) if single else rows).prefetch_related(*many)


def _with_parent(name: str, link: Link) -> str:
    parent = RECORD_TYPES[link.section].parent
    return f"{name}__{parent}" if parent else name


def serialize(record: Record, linked: Linked | None = None) -> dict[str, Any]:
    """Return a record as plain data. Each many-to-many field that is not in `linked`, or loaded, takes a query."""
    links = record.declaration.links
    return {
        name: _keys(record, name, links[name], linked or {}) if name in links else record.value_of(name)
        for name in record.declaration.fields
    }


def _keys(record: Record, name: str, link: Link, linked: Linked) -> str | list[str] | None:
    if isinstance(link, Links):
        return sorted({other.key for other in (linked[name] if name in linked else getattr(record, name).all())})
    return related.key if (related := getattr(record, name)) else None


def serialize_active(record: Record) -> dict[str, Any]:
    """Serialize a record as a render sees it, with no link to anything archived."""
    return serialize(record) | dict.fromkeys(archived_picks(record))


def archived_picks(record: Record) -> list[str]:
    """Return the optional links that point at something archived."""
    optional = (name for name, link in record.declaration.links.items() if type(link) is Link and not link.required)
    return [name for name in optional if _is_archived(getattr(record, name))]


def _is_archived(record: Record | None) -> bool:
    return record is not None and (getattr(record, "archived", False) or _is_archived(record.parent))


def deserialize_into(record: Record, plain: Mapping[str, Any], loaded: Loaded | None = None) -> Linked:
    """Set the fields that `plain` has, and return the many-to-many links among them, for `save_record`.

    A link to a record that is not among the `loaded` ones takes a query.
    """
    declaration = record.declaration
    given = dict(plain if record.pk else declaration.with_defaults(plain))
    if isinstance(record, Credentialed) and "credential" in given:
        record.new_credential = str(given.pop("credential") or "")
    if isinstance(record, Declared) and "reason" in given:
        record.reason = str(given.pop("reason") or "")
    row, errors = declaration.clean_fields(given)
    raise_faults((name, str(error)) for name, error in errors.items())
    linked = {}
    # A sample is stored according to its schema, so that comes first.
    for name in sorted(row, key=lambda name: name != "schema"):
        if link := declaration.links.get(name):
            found = [
                (loaded or {}).get((link.section, key)) or _find(record, name, key) for key in link.keys_in(row[name])
            ]
            if isinstance(link, Links):
                linked[name] = found
            else:
                setattr(record, name, found[0] if found else None)
        elif name != "id" or row[name]:
            record.set_value(name, row[name])
    return linked


def _find(record: Record, name: str, key: str) -> Record:
    model = MODELS[record.declaration.links[name].section]
    if found := model.find(record.team, key):
        return found
    raise ValidationError({name: f"There is no {model.noun()} {key}."})
