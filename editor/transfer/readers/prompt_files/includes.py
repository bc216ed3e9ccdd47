"""Finds the file that an include means, and makes the include lead to that file's block."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from editor.transfer.readers.prompts import check_source
from galley.folders.files import Files, text_of
from galley.text.tidying import with_lf
from renderer import Template

_PARTIAL = re.compile(r"""\{\{~?\s*+>\s*+["']?([^\s"'}~]++)""")


class Folder:
    """Looks files up as Jinja's loader would, without knowing which folder the team gave that loader."""

    def __init__(self, files: Files) -> None:
        self.files = files
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for file in files:
            self._by_name[posixpath.basename(file)].append(file)

    def text(self, name: str) -> str:
        check_source(name, text := with_lf(text_of(name, self.files[name])))
        return text

    def partials(self, name: str, patterns: Sequence[str]) -> dict[str, str]:
        """Return the text of each partial that a Handlebars file reaches, by the name as it is written."""
        reached, partials = [name], {}
        for file in reached:
            for written in _PARTIAL.findall(self.text(file)):
                if written not in partials and (found := self.find(file, written, patterns)):
                    partials[written] = self.text(found[0])
                    reached.append(found[0])
        return partials

    def find(self, origin: str, written: str, patterns: Sequence[str]) -> list[str]:
        """Return the files that an include in `origin` may mean, the likeliest first; none if nothing tells which."""
        folder, name = posixpath.split(posixpath.normpath(written).lstrip("/"))
        paths = [posixpath.join(folder, pattern.format(name)) for pattern in patterns]
        roots = [".", *map(str, PurePosixPath(origin).parents)]
        beneath = (posixpath.normpath(f"{root}/{path}") for root in roots for path in paths)
        if found := [file for file in dict.fromkeys(beneath) if file in self.files and file != origin]:
            return found
        # The loader's folder may be above the imported one, or be a folder of shared files inside it.
        alike = [
            file
            for path in paths
            for file in self._by_name[posixpath.basename(path)]
            if file != origin and (path.endswith(f"/{file}") or file.endswith(f"/{path}"))
        ]
        above = [file for file in alike if any(path.endswith(f"/{file}") for path in paths)]
        return [max(above, key=len)] if above else alike if len(alike) == 1 else []


def included_blocks(template: Template) -> dict[str, str]:
    """Return the block that each include leads to as it stands, by the name as it is written."""
    blocks = {use.start: use.block for use in template.tree.uses}
    return {written: blocks[start] for start, _, written in template.includes}


def relinked(template: Template, blocks: Mapping[str, str]) -> str:
    """Return the source with includes changed to lead to these blocks, which are by the name as it is written."""
    source, before = template.source, included_blocks(template)
    for start, end, written in sorted(set(template.includes), reverse=True):
        if blocks.get(written, before[written]) != before[written]:
            source = f'{source[:start]}"{blocks[written]}"{source[end:]}'
    return source
