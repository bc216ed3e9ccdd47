"""Checks a change against what real renders have brought."""

import json
from collections import defaultdict
from collections.abc import Iterator

from django.db.models import Sum
from django.utils import timezone

from editor.common.store import store_of
from editor.models import ShapeCount
from editor.models.production import SHAPES_LAST
from editor.publishing.affected import AffectedTemplates
from galley.proving.callers import Demands, Mismatch, demands_of, misfits
from galley.serving.declarations import Declarations
from galley.serving.labels import PRODUCTION, parsed_blocks
from galley.serving.shapes import Shape


def mismatches(affected: AffectedTemplates, declared_before: Declarations | None = None) -> Iterator[Mismatch]:
    """Yield what a release, or a change from `declared_before` to the present declarations, would break."""
    for label, by_template in _renders(affected).items():
        declared = store_of(affected.team).declarations
        before, after = affected.before.at(label), affected.after.at(label)
        old_blocks, new_blocks = parsed_blocks(before), parsed_blocks(after)
        for name in sorted(by_template.keys() & after.keys()):
            renders, new = by_template[name], demands_of(after[name].parsed, new_blocks, declared)
            old = demands_of(before[name].parsed, old_blocks, declared_before or declared) if name in before else None
            total = sum(count for _, count in renders)
            for (variable, refused_type), count in sorted(misfits(old or Demands(), new, renders).items()):
                yield Mismatch(name, after[name].version, label, variable, refused_type, count, total)


def _renders(affected: AffectedTemplates) -> dict[str, dict[str, list[tuple[Shape, int]]]]:
    """Return the last week's renders of the affected templates, by label and then by template."""
    labels = affected.after.by_label if affected.label == PRODUCTION else [affected.label]
    rows = ShapeCount.objects.filter(
        template__team=affected.team,
        template__name__in={snapshot.name for label in labels for snapshot in affected.touched(label)},
        day__gt=timezone.now().date() - SHAPES_LAST,
    )
    # Every label falls back to production.
    rows = rows if affected.label == PRODUCTION else rows.filter(label=affected.label)
    found: dict[str, dict[str, list[tuple[Shape, int]]]] = defaultdict(lambda: defaultdict(list))
    summed = rows.values_list("label", "template__name", "shape").annotate(renders=Sum("count")).order_by("label")
    for label, name, shape, count in summed:
        found[label][name].append((json.loads(shape), int(count)))
    return found
