"""A prompt's file keeps the name that it was first given, and never takes the name of another file's template.

Callers ask for templates by name, so a name must not depend on which other files happen to come along.
"""

from collections.abc import Mapping
from itertools import chain, count
from typing import NamedTuple

from editor.models import Template
from editor.transfer.importing.plan import Plan
from galley.folders.package import Item
from renderer import JINJA
from renderer import Template as Parsed


class FilePath(NamedTuple):
    # The name of the folder that was imported; blank for an upload.
    folder: str
    within: str

    @classmethod
    def of(cls, template: Template) -> "FilePath":
        return cls(*template.imported_from.split("/", 1))

    def __str__(self) -> str:
        return f"{self.folder}/{self.within}".removeprefix("/")

    def ends_like(self, other: "FilePath") -> bool:
        """Tell whether they may be one file, imported once with a folder further up."""
        return f"/{self}".endswith(f"/{other}") or f"/{other}".endswith(f"/{self}")


class PromptNames:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        items = plan.package.sections.get("templates", ())
        self._paths = {item: FilePath(plan.package.folder, item.origin) for item in items if item.is_named_after_file}
        stored = Template.of(plan.member.team).only("name", "imported_from") if self._paths else ()
        self._here = {template.name for template in stored}
        self._known = {template.name: FilePath.of(template) for template in stored if template.imported_from}
        # The names of the files that have come before, by the same path.
        self._recognised: dict[Item, str] = {}

    def settle(self) -> None:
        """Rename the package's prompts, and lead their includes to the new names."""
        if not self._known:
            return
        items, others = self._plan.package.sections["templates"], self._other_folders()
        self._recognise(others)
        held = {*self._recognised.values(), *(name for name, path in self._known.items() if path.folder in others)}
        taken = held | self._here | {item.fields["name"] for item in items}
        names = dict(self._recognised)
        for item, path in self._paths.items():
            if (name := item.fields["name"]) in held and item not in names:
                taken.add(names.setdefault(item, _free_name(path, taken)))
                self._plan.notes.append(f"{item.origin}: It is {names[item]}, since {name} is {self._known[name]}.")
            elif (known := self._known.get(own := names.get(item, name))) and not path.ends_like(known):
                self._plan.notes.append(f"{item.origin}: It is taken for {own}, which came from {known}.")
        self._rename({item: name for item, name in names.items() if name != item.fields["name"]})

    def _recognise(self, others: set[str]) -> None:
        by_file: dict[str, dict[str, FilePath]] = {}
        for name, path in self._known.items():
            by_file.setdefault(path.within.rpartition("/")[2], {})[name] = path

        def has_moved(path: FilePath, known: FilePath) -> bool:
            return path.within == known.within and known.folder not in others

        for is_same in (FilePath.__eq__, has_moved, FilePath.ends_like):
            for item, path in self._paths.items():
                unclaimed = by_file.get(path.within.rpartition("/")[2], {})
                alike = [name for name, known in unclaimed.items() if is_same(path, known)]
                if item not in self._recognised and len(alike) == 1:
                    self._recognised[item] = alike[0]
                    del unclaimed[alike[0]]

    def _other_folders(self) -> set[str]:
        """Return the other folders that files came from. One whose files are all here is this one, by another name."""
        brought, own = {path.within for path in self._paths.values()}, self._plan.package.folder
        return {path.folder for path in self._known.values() if own and path.within not in brought} - {own, ""}

    def _rename(self, names: Mapping[Item, str]) -> None:
        # Imported here, because the readers would slow every start.
        from editor.transfer.readers.prompt_files.includes import included_blocks, relinked

        package = self._plan.package
        new_of = {item.fields["name"]: name for item, name in names.items()}
        checksums = {item: package.checksums.pop(item.home) for item in names}
        for item, name in names.items():
            item.fields["name"], item.moved_from = name, f"prompts/{name}"
            package.checksums[item.home] = checksums[item]
        for item in (each for each in package.sections["templates"] if each.is_prompt_file and names):
            parsed = Parsed(item.fields["source"], "prompt", JINJA)
            moved = {written: new_of[block] for written, block in included_blocks(parsed).items() if block in new_of}
            item.fields["source"] = relinked(parsed, moved)

    def remember(self) -> None:
        """Note the file of each template that this import has made, or has taken from a new place."""
        new = {
            item.fields["name"]: "/".join(path)
            for item, path in self._paths.items()
            if item not in self._recognised and item.home not in self._plan.unsettled
        }
        templates = (
            [each for each in Template.of(self._plan.member.team).only("name") if each.name in new] if new else []
        )
        for template in templates:
            template.imported_from = new[template.name]
        Template.objects.bulk_update(templates, ["imported_from"], batch_size=500)


def _free_name(path: FilePath, taken: set[str]) -> str:
    from editor.transfer.readers.prompt_files.naming import names_with_folders

    names = names_with_folders(str(path))
    return next(name for name in chain(names, (f"{names[-1]}-{number}" for number in count(2))) if name not in taken)
