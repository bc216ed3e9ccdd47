"""Once all files are read: rewrite Nenjo's templates as Jinja with Galley's names, and give agents their abilities."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from editor.transfer.readers import nenjo_names as names
from editor.transfer.readers.prompts import check_source
from galley.folders.package import Item, Package
from renderer import BLOCKS_ROOT, BUILTIN_BLOCKS, GALLEY, JINJA, Template, blocks_needed

_ESCAPE = re.compile(r"\\(\\|\{[{%])")
_OF_BLOCKS = ("pkg", "nenjo", BLOCKS_ROOT)


@dataclass(eq=False)
class NenjoTemplate(Item):
    # A bare prompt_config may be from before Nenjo used Jinja, or from Galley's own export.
    is_surely_jinja: bool = True
    # The values that its agent's manifest has for inputs.
    defaults: Mapping[str, str] = field(default_factory=dict)


@dataclass(eq=False)
class NenjoAgent(Item):
    ability_files: Sequence[str] = ()


def link(package: Package) -> None:
    for agent in package.sections.get("agents", ()):
        if isinstance(agent, NenjoAgent) and agent.ability_files:
            _give_abilities(package, agent)
    _Linker(package).link()


def _give_abilities(package: Package, agent: NenjoAgent) -> None:
    """An agent names each ability by its path in the repository, of which the import may hold just a part."""
    by_file = {each.origin.rpartition(", ")[0]: each.fields["slug"] for each in package.sections.get("abilities", ())}
    slugs = []
    for path in agent.ability_files:
        files = [file for file in by_file if f"/{path}".endswith(f"/{file}") or file.endswith(f"/{path}")]
        if files:
            slugs.append(by_file[max(files, key=lambda file: len(PurePosixPath(file).parts))])
        else:
            package.notes.append(f"{agent.origin}: The ability {path} is not in this import, so it is not assigned.")
    if slugs:
        agent.fields["abilities"] = list(dict.fromkeys(slugs))


class _Linker:
    def __init__(self, package: Package) -> None:
        self._package, self._items = package, package.sections.get("templates", [])
        self._blocks = {each.fields["name"] for each in self._items if each.fields["kind"].endswith("_block")}
        self._blocks |= BUILTIN_BLOCKS.keys()
        self._parsed: dict[str, Template] = {}
        self._renamed: dict[str, str] = {}
        self._whole: set[str] = set()
        # The templates that print each name that a caller brings.
        self._brought: dict[str, dict[str, None]] = {}

    def link(self) -> None:
        own = [item for item in self._items if isinstance(item, NenjoTemplate)]
        for item in own:
            self._rewrite(item)
        needed = {name for template in self._parsed.values() for name in template.blocks}
        for name in sorted(needed & names.ADDED_BLOCKS.keys() - self._blocks):
            self._add_block(name)
        with_profile = [item for item in own if item.defaults]
        printing = {id(item.defaults) for item in with_profile if self._add_defaults(item)}
        files = (item.origin.partition(", ")[0] for item in with_profile if id(item.defaults) not in printing)
        for file in dict.fromkeys(files):
            self._package.notes.append(f"{file}: Not carried over: memory_profile, which no template here prints.")
        self._note()

    def _rewrite(self, item: NenjoTemplate) -> None:
        kind = item.fields["kind"]
        source = _ESCAPE.sub(lambda each: "\\" if each[1] == "\\" else f"{{{{ '{each[1]}' }}}}", item.fields["source"])
        check_source(item.origin, source)
        template, pieces, position, brought = Template(source, kind, JINJA), list[str](), 0, list[str]()
        renamed: dict[str, str] = {}
        for use in sorted((use for use in template.tree.uses if not use.binding), key=lambda use: use.start):
            path, start, end = ".".join(map(str, use.path.keys)), use.start, use.end
            if use.tag.keyword in ("include", "import", "from"):
                continue
            is_alone = source[use.tag.start + 2 : use.tag.end - 2].strip() == source[start:end]
            if block := self._block_at(path):
                written = f"{BLOCKS_ROOT}.{block}" if block.isidentifier() else f'{BLOCKS_ROOT}["{block}"]'
                # As in Nenjo, a tag that holds nothing else includes the block, with its line ends.
                if is_alone and block not in BUILTIN_BLOCKS:
                    start, end, written = use.tag.start, use.tag.end, f'{{% include "{block}" %}}'
            elif path in names.WHOLE:
                is_kept = path in names.TESTED_AS_THEY_ARE and not use.printed
                stand_in = path if is_kept else f"{BLOCKS_ROOT}.{names.WHOLE[path]}"
                written = f"{names.own_text_of(path)} | default({stand_in})"
                written = written if is_alone else f"({written})"
                brought.append(path)
            elif path in names.RENAMED:
                written = renamed[path] = names.RENAMED[path]
            else:
                written = names.input_for(path) if path in names.FLATTENED else source[start:end]
                if path in names.FLATTENED | names.FROM_CALLERS or use.path.root in names.TREES:
                    brought.append(path)
            pieces += source[position:start], written
            position = end
        rewritten = "".join([*pieces, source[position:]])
        check_source(item.origin, rewritten)
        if item.is_surely_jinja or _needs_jinja(item, template):
            item.fields |= {"source": rewritten, "syntax": JINJA}
            self._renamed |= renamed
            self._take(item, brought)

    def _block_at(self, path: str) -> str:
        """Return the name of the block that a path stands for, or "". Knowledge is under `pkg` too."""
        root, *middle, last = path.split(".") if "." in path else ("", "")
        group = next((key for key in middle if key in (BLOCKS_ROOT, "knowledge")), "")
        if root == BLOCKS_ROOT or (root == "pkg" and group == BLOCKS_ROOT):
            return last
        return last if root in _OF_BLOCKS and not group and last in self._blocks else ""

    def _take(self, item: Item, brought: Iterable[str]) -> None:
        inputs: dict[str, Any] = {}
        for path in brought:
            if path in names.WHOLE:
                inputs[names.OWN_TEXTS] = names.own_texts_schema()
                self._whole.add(path)
                continue
            name = names.input_for(path)
            if path not in names.FROM_CALLERS:
                inputs[name] = {"description": f"Nenjo's {name if name in names.TREES else path}."}
            sent = name if path in names.FLATTENED else path
            self._brought.setdefault(sent, {})[item.fields["name"]] = None
        fields = item.fields
        if inputs:
            fields["inputs"] = {"type": "object", "properties": inputs}
        syntax = fields.get("syntax", GALLEY)
        self._parsed[fields["name"]] = Template(fields["source"], fields["kind"], syntax, fields.get("inputs"))

    def _add_block(self, name: str) -> None:
        printed, source, brought = names.ADDED_BLOCKS[name]
        fields = {"name": name, "kind": "xml_block", "source": source, "description": f"Nenjo's {printed}, as XML."}
        self._items.append(item := Item(fields, f"Nenjo's {printed}"))
        self._take(item, brought)

    def _add_defaults(self, item: NenjoTemplate) -> bool:
        """Give a template the defaults that it or its blocks need, and return whether there are any."""
        if (template := self._parsed.get(item.fields["name"])) is None:
            return False
        blocks = (self._parsed[name] for name in blocks_needed(template, self._parsed) if name in self._parsed)
        used = {name: each for parsed in (template, *blocks) for name, each in parsed.inputs.properties.items()}
        for name in (needed := sorted(used.keys() & item.defaults.keys())):
            properties = item.fields.setdefault("inputs", {"type": "object", "properties": {}})["properties"]
            properties[name] = {**used[name], "default": item.defaults[name]}
            self._brought.pop(name, None)
        return bool(needed)

    def _note(self) -> None:
        notes = self._package.notes
        if self._renamed:
            changes = "; ".join(f"{name} is {written}" for name, written in sorted(self._renamed.items()))
            notes.append(f"Nenjo's variables now read Galley's records: {changes}.")
        if whole := sorted(self._whole):
            notes.append(
                f"Printed whole, these are Galley's XML, which differs from Nenjo's: {', '.join(whole)}. To have "
                f"Nenjo's own text printed as it is, a caller brings it in values: "
                f"{', '.join(map(names.own_text_of, whole))}."
            )
        for name, templates in sorted(self._brought.items()):
            notes.append(f"A caller must bring {name} in values, or it is empty in {', '.join(templates)}.")
        missing = {name for template in self._parsed.values() for name in template.blocks}
        if missing := missing - self._blocks - self._parsed.keys():
            listed = ", ".join(sorted(missing))
            notes.append(
                f"These blocks are not in this import. Unless the team has them, import their package too: {listed}."
            )


def _needs_jinja(item: Item, in_jinja: Template) -> bool:
    """Tell whether a text that could be in Galley's syntax has a tag or a name that only newer Nenjo has."""
    known = {*names.WHOLE, *names.RENAMED, *names.FLATTENED}
    return not in_jinja.tree.findings and any(
        each.code == "syntax" or each.name in known or each.name.partition(".")[0] in (*names.TREES, "nenjo")
        for each in Template(item.fields["source"], item.fields["kind"]).check()
        if each.code in ("syntax", "unknown-variable")
    )
