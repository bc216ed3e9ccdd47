"""Who had a hand in what a review would put live, even if someone else saved the last version."""

from collections import Counter
from itertools import chain, pairwise

from editor.models import Team, Version
from editor.publishing.proposals import Versions, live_versions
from galley.records.versions import CONTENT
from renderer import GALLEY


def writers_of(team: Team, label: str, versions: Versions) -> set[int]:
    """Return the ids of those who saved an earlier version, since the live one, of which some change is still there."""
    live, writers = live_versions(team, label, versions), set()
    for template, version in versions.items():
        first = live[template.pk].number if template.pk in live else 0
        if version.number - first < 2:
            continue
        start, end = _parts(live.get(template.pk)), _parts(version)
        gained, lost = end - start, start - end
        between = template.versions.filter(number__gt=first, number__lt=version.number).order_by("number")
        states = ((each.author_id, _parts(each)) for each in between.iterator(chunk_size=20))
        for (_, before), (author, after) in pairwise(chain([(0, start)], states)):
            if (after - before) & gained or (before - after) & lost:
                writers.add(author)
    return writers


def _parts(version: Version | None) -> Counter[str]:
    """Count a version's words, lines and pairs of lines, so that a rewording or a reordering shows."""
    texts = [getattr(version, name) for name in CONTENT if getattr(version, name) != GALLEY] if version else []
    lines = [line.strip() for text in texts for line in text.splitlines() if line.strip()]
    return Counter([*map("\n".join, pairwise(lines)), *lines, *(word for line in lines for word in line.split())])
