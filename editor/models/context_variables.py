from editor.models.base import stores
from editor.models.credentials import CalledWithCredential
from editor.models.declarations import Declared
from editor.models.fields import validator_for
from galley.records.variables import CONTEXT_VARIABLE
from galley.serving.declarations import has_short_form

# The first migration names this validator, and is never rewritten.
_jmespath = validator_for(CONTEXT_VARIABLE.fields["transform"])


@stores(CONTEXT_VARIABLE)
class ContextVariable(Declared, CalledWithCredential):
    """JSON about a request. With a URL it is fetched; without one, callers bring it."""

    @property
    def path(self) -> str:
        return f"contextVariable.{self.name}"

    @property
    def used_as(self) -> tuple[str, ...]:
        return (self.path, self.name) if has_short_form(self.name) else (self.path,)
