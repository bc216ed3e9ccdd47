"""An Inkeep contextConfig: its headers, and its fetch definitions as context variables."""

import json
import re
from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter
from typing import Any

from editor.transfer.readers.entries import Entry, given, slug_of
from galley.errors import BadInput
from galley.folders.package import Item, Package
from galley.records.endpoints import origin_of
from galley.records.variables import LONGEST_TIMEOUT, METHODS, TRIGGERS
from galley.serving.declarations import has_short_form
from galley.serving.fetchers import Fetcher, as_tag
from galley.serving.field_templates import map_leaves
from galley.text import schemas
from galley.text.headers import looks_like_a_credential
from renderer import BUILTIN_ROOTS, FETCHED_ROOT, HEADERS_ROOT, REQUEST_ROOTS, Catalog, RenderError, Template

# Shorter values, such as "bearer", turn up in other fields by chance.
_SHORTEST_SECRET = 8


def definitions_of(agent: Entry) -> dict[str, Entry]:
    return agent.entry("contextConfig").entry("contextVariables").entries()


class ContextReader:
    def __init__(self, package: Package, agent: Entry, renamed: Mapping[str, str]) -> None:
        """`renamed` has a new name for each variable whose own is taken by another agent's."""
        self._package, self._config, self._renamed = package, agent.entry("contextConfig"), renamed
        self._definitions = definitions_of(agent)
        self._names = {key: _identifier(renamed.get(key, key), each.origin) for key, each in self._definitions.items()}
        self._headers: set[str] = set()
        in_file = (item for item in package.sections.get("headers", ()) if item.origin.startswith(f"{agent.file}, "))
        self._earlier_headers = {item.fields["name"]: item for item in in_file}
        self._secrets: dict[str, str] = {}
        self._waits_for: dict[str, list[str]] = {}

    def read(self) -> None:
        self._read_headers(self._config.entry("headersSchema"))
        items = {}
        for key, definition in self._definitions.items():
            try:
                items[key] = Item(self._variable(key, definition), definition.origin)
            except RenderError as error:
                raise BadInput(f"{definition.origin}: {error}") from None
        try:
            # A fetcher can be stored only after those that it names.
            for key in TopologicalSorter({key: self._waits_for.get(key, []) for key in items}).static_order():
                self._refuse_copies_of_secrets(items[key].fields | {"credential": ""}, items[key].origin)
                self._package.add("context-variables", items[key].fields, items[key].origin)
        except CycleError as cycle:
            circle = " → ".join(reversed(cycle.args[1]))
            raise BadInput(f"{self._config.origin}: Fetchers cannot wait for each other: {circle}.") from None

    def rewritten(self, source: str, origin: str) -> str:
        """Return the source with contextVariable.name wherever the bare name would mean something else in Galley."""
        self._refuse_copies_of_secrets(source, origin)
        pieces, position = [], 0
        changes: dict[str, None] = {}
        # JMESPath on a built-in name does not parse, so the analysis gets stand-ins of the same length.
        masked = source
        for root in sorted(self._names.keys() & BUILTIN_ROOTS - REQUEST_ROOTS):
            masked = masked.replace(root, f"{root[:-1]}_")
        template = Template(masked, "system")
        loop_names = {use.start for use in template.tree.uses if use.binding}
        for reference in sorted(template.analyse().references):
            path = source[reference.start : reference.end]
            prefix = f"{FETCHED_ROOT}." if path.startswith(f"{FETCHED_ROOT}.") else ""
            key = path.removeprefix(prefix).partition(".")[0].partition("[")[0]
            if key not in self._names or key in REQUEST_ROOTS or reference.start in loop_names:
                continue
            if self._names[key] != key or not (prefix or has_short_form(key)):
                long_form = f"{FETCHED_ROOT}.{self._names[key]}"
                pieces += [source[position : reference.start], long_form]
                position = reference.start + len(prefix + key)
                why = "Galley has a name like it" if self._names[key] == key else "the variable was renamed"
                changes[f"{prefix}{key} is now written {long_form}, because {why}."] = None
        for change in changes:
            self._note(origin, change)
        return "".join(pieces) + source[position:]

    def _note(self, origin: str, text: str) -> None:
        self._package.notes.append(f"{origin}: {text}")

    def _refuse_copies_of_secrets(self, value: Any, origin: str) -> None:
        text = json.dumps(value)
        for secret, header in self._secrets.items():
            if json.dumps(secret)[1:-1] in text:
                raise BadInput(f"{origin}: The key of {header} is also here, where anyone could read it. Remove it.")

    def _read_headers(self, headers: Entry) -> None:
        for key in ("type", "$schema", "additionalProperties"):
            headers.take(key)
        required = [name.lower() for name in headers.words("required")]
        for name, header in headers.entry("properties").entries().items():
            schema = {key: header.take(key) for key in header.values if key != "description"}
            fields = given(name=name.lower(), description=header.text("description"), schema=schema)
            self._add_header(fields | {"name": name.lower(), "required": name.lower() in required}, header.origin)
        for name in required:
            if name not in self._headers:
                self._add_header({"name": name, "required": True}, headers.at("required"))

    def _add_header(self, fields: dict[str, Any], origin: str) -> None:
        self._headers.add(fields["name"])
        other = self._earlier_headers.get(fields["name"])
        if other is None:
            self._package.add("headers", fields, origin)
        elif other.fields != fields:
            # Another agent of the project has it too. A request that either would take must pass.
            agreed = {
                key: value for key, value in other.fields.items() if key == "description" or fields.get(key) == value
            }
            other.fields = agreed
            self._note(origin, f"It differs from {other.origin}, so only the rules that both have are kept.")

    def _variable(self, key: str, definition: Entry) -> dict[str, Any]:
        if self._names[key] != key:
            why = (
                "another agent has one of its name" if key in self._renamed else "a name has only letters, digits and _"
            )
            self._note(definition.origin, f"It is named {self._names[key]}: {why}.")
        definition.take("id")
        schema = _permissive(definition.take("responseSchema", dict, "a JSON Schema"))
        trigger = definition.text("trigger")
        if trigger and trigger not in TRIGGERS:
            raise BadInput(f"{definition.at('trigger')}: Use {' or '.join(TRIGGERS)}.")
        fields = given(name=self._names[key], description=definition.text("name"), schema=schema, trigger=trigger)
        try:
            schemas.check_schema(schema or {})
        except ValueError as error:
            raise BadInput(f"{definition.at('responseSchema')}: {error}") from None
        if (default := definition.take("defaultValue")) is not None:
            try:
                schemas.check_value(default, schema or {})
                fields["default"] = default
            except ValueError:
                self._note(definition.at("defaultValue"), "Not carried over: it does not fit the responseSchema.")
        return fields | self._fetcher(key, definition.entry("fetchConfig"))

    def _fetcher(self, key: str, fetch: Entry) -> dict[str, Any]:
        url, method = self.rewritten(fetch.text("url"), fetch.at("url")), fetch.text("method").upper()
        fields = given(url=url, method=method, transform=fetch.text("transform"), timeout=self._timeout(fetch))
        fields |= self._request_headers(fetch.entry("headers"), url)
        if method not in ("", "GET"):
            body = fetch.take("body")
            fields |= given(body=map_leaves(body, str, lambda text: self.rewritten(text, fetch.at("body"))))
        fields |= given(only_with=self._only_with(fetch))
        fetcher = Fetcher({"name": key, "url": "", **fields})
        templates = [*map(as_tag, fetcher.only_with), *(field.template for field in fetcher.fields)]
        if obstacle := self._obstacle(method, templates):
            self._note(fetch.origin, f"Not carried over, so callers must bring the value: {obstacle}.")
            return {}
        if "credential" in fields:
            self._note(fetch.origin, f"The value of {fields['credential_header']} becomes a stored credential.")
        if encoded := sorted(fetcher.url.template.uses):
            difference = "Galley percent-encodes values in a URL, and Inkeep does not"
            advice = "If one holds a host, a path or a query, or is encoded already, end its tag with | safe."
            self._note(fetch.at("url"), f"{difference}: {', '.join(encoded)}. {advice}")
        self._declare_uses(key, fetcher, fetch.origin)
        return fields

    def _obstacle(self, method: str, templates: list[Template]) -> str:
        if method and method not in METHODS:
            return "Galley does not fetch with its method"
        catalog = Catalog(context_variables={name: {} for name in self._names.values()})
        if any(problem.severity == "error" for template in templates for problem in template.check(catalog)):
            return "it has a tag that is broken, or that names neither a header nor a context variable"
        return ""

    def _declare_uses(self, key: str, fetcher: Fetcher, origin: str) -> None:
        """Declare the headers that a fetcher uses but the schema lacks, and note the fetchers that it waits for."""
        keys = {name: other for other, name in self._names.items()}
        for path in sorted(fetcher.uses):
            root, second, *_ = *re.split(r"[.\[]", path), ""
            if root == HEADERS_ROOT and second and second not in self._headers:
                self._add_header({"name": second}, origin)
                self._note(origin, f"The header {second} is not in headersSchema, so it was declared.")
            elif root != HEADERS_ROOT and (name := second if root == FETCHED_ROOT else root) in keys:
                self._waits_for.setdefault(key, []).append(keys[name])

    def _timeout(self, fetch: Entry) -> float | None:
        milliseconds = fetch.take("timeout", int | float, "a number of milliseconds")
        if not milliseconds:
            return None
        seconds: float = min(max(milliseconds, 10), LONGEST_TIMEOUT * 1000) / 1000
        if not 10 <= milliseconds <= LONGEST_TIMEOUT * 1000:
            self._note(fetch.at("timeout"), f"It is now {seconds:g} seconds, the nearest that Galley allows.")
        return seconds

    def _only_with(self, fetch: Entry) -> list[str]:
        names: list[str] = []
        for text in fetch.words("requiredToFetch"):
            source = self.rewritten(text if "{{" in text else f"{{{{ {text} }}}}", fetch.at("requiredToFetch"))
            if not (uses := Template(source, "fetcher_body").uses):
                raise BadInput(f"{fetch.at('requiredToFetch')}: Each must name a variable: {{{{headers.x-user}}}}.")
            names += sorted(uses)
        return names

    def _request_headers(self, headers: Entry, url: str) -> dict[str, Any]:
        templated: dict[str, str] = {}
        credential: dict[str, str] = {}
        for name in headers.values:
            value, origin = headers.text(name).strip(), headers.at(name)
            if not (value and looks_like_a_credential(name)) or Template(value, "fetcher_header").has_tags:
                templated[name] = self.rewritten(value, origin)
                continue
            if len(secret := value.split()[-1]) >= _SHORTEST_SECRET:
                self._secrets[secret] = headers.at(name)
            if credential:
                self._note(origin, "Not carried over: a fetcher holds one credential.")
            elif not origin_of(url):
                self._note(origin, "Not carried over: a credential needs a URL whose host has no tags.")
            else:
                credential = {"credential": value, "credential_header": name}
        return given(request_headers=templated) | credential


def _permissive(schema: Any) -> Any:
    """Return a reply's schema as Inkeep applies it: an object may have more fields than it lists."""
    if not isinstance(schema, dict):
        return schema
    relaxed = dict(schema)
    if schema.get("type") == "object":
        # Left out rather than true, so that the check still finds a mistyped field.
        if relaxed.pop("additionalProperties", False) is not False:
            relaxed["additionalProperties"] = True
        if isinstance(fields := schema.get("properties"), dict):
            relaxed["properties"] = {name: _permissive(each) for name, each in fields.items()}
    if schema.get("type") == "array" and "items" in schema:
        relaxed["items"] = _permissive(schema["items"])
    choices = (key for key in ("oneOf", "anyOf", "allOf") if isinstance(schema.get(key), list))
    return relaxed | {key: [_permissive(each) for each in schema[key]] for key in choices}


def _identifier(key: str, origin: str) -> str:
    name = key if key.isidentifier() else slug_of(key, origin).replace("-", "_")
    return name if name.isidentifier() else f"_{name}"
