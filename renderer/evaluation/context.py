"""The values and blocks that one run gives to its templates."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any
from uuid import uuid4

from ..language.kinds import require_run_kind
from ..syntax.parser import HasTree


class RenderContext:
    """`values` are nested as the variables' names are. `run` gives standing templates and blocks that run's scope."""

    __slots__ = ("_generated", "blocks", "run", "values")

    def __init__(
        self,
        values: Mapping[str, Any] | None = None,
        blocks: Mapping[str, HasTree] | None = None,
        run: str | None = None,
    ) -> None:
        if run is not None:
            require_run_kind(run)
        self.values = {} if values is None else values
        self.blocks = {} if blocks is None else blocks
        self.run = run
        self._generated: dict[str, str] | None = None

    def generated_globals(self) -> Mapping[str, str]:
        """Stand-ins for the `global` values that were not given. They are kept, so a run sees one of each."""
        if self._generated is None:
            self._generated = {"timestamp": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"), "run_id": str(uuid4())}
        return self._generated
