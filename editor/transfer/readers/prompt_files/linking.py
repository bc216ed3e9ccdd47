"""Turns a folder's prompt files into templates, and the files that they include into blocks."""

from collections.abc import Callable, Container, Mapping

from editor.transfer.readers.prompt_files.includes import Folder, included_blocks, relinked
from editor.transfer.readers.prompt_files.naming import names_for
from editor.transfer.readers.prompt_files.prompt_file import PromptFile
from galley.folders.files import Files, checksum
from galley.folders.package import Item, Package
from galley.records.templates import SLOTS
from renderer import BUILTIN_BLOCKS, JINJA, Catalog

# For each prompt, the one that each of its includes means, by the name as it is written.
Links = dict[PromptFile, dict[str, PromptFile]]


def follow_includes(prompts: list[PromptFile], folder: Folder, read: Callable[[str, PromptFile], PromptFile]) -> Links:
    """Make a block of each included file. One that is no prompt by its ending is `read`, and added to `prompts`."""
    by_file = {prompt.file: prompt for prompt in prompts}
    by_name = {prompt.named_after: prompt for prompt in prompts if prompt.is_included_by_name}
    links: Links = {}
    for prompt in prompts:
        links[prompt] = {}
        for written in included_blocks(prompt.parsed):
            if prompt.is_included_by_name and written in by_name:
                included = by_name[written]
            elif found := folder.find(prompt.file, written, prompt.include_patterns):
                file, *others = found
                if others:
                    prompt.notes.append(f"{prompt.file}: {written} was taken to mean {file}, and not {others[0]}.")
                if file not in by_file:
                    by_file[file] = read(file, prompt)
                    prompts.append(by_file[file])
                included = by_file[file]
            else:
                continue
            included.kind = "text_block"
            links[prompt][written] = included
    return links


def add_templates(package: Package, links: Links, files: Files) -> None:
    taken = {*BUILTIN_BLOCKS, *(item.fields["name"] for item in package.sections.get("templates", ()))}
    names = names_for({prompt: prompt.named_after or prompt.file for prompt in links}, taken)
    taken |= {*names.values()}
    # A template for a role is there to use Galley's own variables, which inputs would hide.
    is_galleys = Catalog().has if any(prompt.kind in SLOTS for prompt in links) else lambda name: False
    for prompt, included in links.items():
        name = names[prompt]
        source = relinked(prompt.parsed, _blocks_of(prompt, included, names, taken))
        item = Item(
            {"name": name, "kind": prompt.kind, "source": source, "syntax": JINJA, **prompt.stated},
            prompt.file,
            prompt.header_lines,
            # By its name, so that the file has one base whether it comes alone, in its folder or in a zip.
            moved_from=f"prompts/{name}",
            free_names=[each for each in prompt.parsed.free_names if not is_galleys(each)],
            unconverted=prompt.unconverted,
            is_named_after_file=not prompt.named_after,
        )
        package.sections.setdefault("templates", []).append(item)
        package.checksums[item.home] = checksum(files[prompt.file])
        package.notes += prompt.notes
        if not source.strip():
            package.notes.append(f"{prompt.file}: Its text is empty.")


def _blocks_of(
    prompt: PromptFile, included: Mapping[str, PromptFile], names: Mapping[PromptFile, str], taken: Container[str]
) -> dict[str, str]:
    blocks = {}
    for written, namesake in included_blocks(prompt.parsed).items():
        if written in included:
            blocks[written] = names[included[written]]
        elif namesake in taken:
            # Left as it is, the include would silently lead to another file's text, or to a built-in block.
            # It gets the name that the file would have, which an earlier import may have brought.
            blocks |= names_for({written: written}, taken)
    return blocks
