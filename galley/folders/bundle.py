"""A package as the client holds it: JSON with what a render needs, and no more."""

import json
from typing import Any

from galley.errors import BadInput
from galley.folders.package import FORMAT, Item, Package, PackageStore
from galley.folders.validation import find_faults
from galley.records import RECORD_TYPES, carried_by
from galley.records.record_type import Carrier, Fields
from galley.serving.declarations import Declarations

BUNDLED = tuple(carried_by(Carrier.BUNDLE))


def write_bundle(package: Package) -> bytes:
    store = PackageStore(package)
    sections = {section: [_slim(section, row) for row in store.rows(section)] for section in BUNDLED}
    for row in sections["context-variables"]:
        row.update(_outline_of_fetcher(store.declarations, row["name"]))
    bundle = {
        "format": package.format,
        "label": package.label,
        "borrowed": sorted(package.borrowed),
        "sections": sections,
    }
    return json.dumps(bundle, ensure_ascii=False).encode()


def _slim(section: str, row: Fields) -> dict[str, Any]:
    kept = RECORD_TYPES[section].bundled_fields or row
    return {name: value for name, value in row.items() if name in kept}


def _outline_of_fetcher(declarations: Declarations, name: str) -> Fields:
    """Return a stand-in fetcher that names the same variables, so that a local render requires the same headers."""
    if not (fetcher := declarations.context_variables[name].fetcher):
        return {}
    names = [
        *(f"headers.{each}" for each in declarations.headers_in(fetcher.uses)),
        *(f"contextVariable.{each}" for each in declarations.context_variables_in(fetcher.uses)),
    ]
    return {"url": "withheld", "body": [f"{{{{ {each} }}}}" for each in sorted(names)]}


def read_bundle(data: bytes, label: str) -> Package:
    """Read a bundle. Raise BadInput unless it is complete and at this label."""
    try:
        bundle = json.loads(data)
        if bundle["format"] not in range(1, FORMAT + 1) or bundle["label"] != label:
            raise BadInput(f"The bundle is in format {bundle['format']} at {bundle['label']}, not {FORMAT} at {label}.")
        sections = {section: [Item(dict(row)) for row in bundle["sections"][section]] for section in BUNDLED}
        package = Package(sections, label=label, borrowed=set(bundle["borrowed"]), is_complete=True)
    except (ValueError, TypeError, LookupError, RecursionError):
        raise BadInput("This is not a bundle.") from None
    if fault := next((each for each in find_faults(package) if each.stops_rendering), None):
        raise BadInput(f"The bundle's {fault.location.section} cannot be used: {fault.message}")
    return package
