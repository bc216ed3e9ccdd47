"""The values and blocks that one run gives to its templates."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any
from uuid import uuid4

from ..language.kinds import require_run_kind
from ..syntax.parser import HasTree


class RenderContext:
    """The input of a render.

    `values` are nested like the variables' names. `run` is a kind of run, and limits `system`, `developer` and block
    templates to the variables of that kind. The templates' own `inputs` are among the `values`, unless given apart.
    """

    __slots__ = ("_generated", "blocks", "inputs", "run", "values")

    def __init__(
        self,
        values: Mapping[str, Any] | None = None,
        blocks: Mapping[str, HasTree] | None = None,
        run: str | None = None,
        inputs: Mapping[str, Any] | None = None,
    ) -> None:
        if run is not None:
            require_run_kind(run)
        self.values = {} if values is None else values
        self.blocks = {} if blocks is None else blocks
        self.run = run
        self.inputs = self.values if inputs is None else inputs
        self._generated: dict[str, str] | None = None

    def with_blocks(self, blocks: Mapping[str, HasTree]) -> "RenderContext":
        return RenderContext(self.values, blocks, self.run, self.inputs)

    def generated_globals(self) -> Mapping[str, str]:
        """Return defaults for the `global` values. They are generated once, so all templates in a run agree."""
        if self._generated is None:
            self._generated = {"timestamp": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"), "run_id": str(uuid4())}
        return self._generated
