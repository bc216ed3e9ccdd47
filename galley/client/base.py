"""What a render takes and gives, wherever it is made."""

import json
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict, Unpack, cast

from galley.client import providers
from galley.errors import Refused
from galley.serving.context_variables import Notice
from galley.text import json_text

Kind = Literal["task_task", "chat_task", "gate_eval", "cron_task"]
Json = dict[str, Any]
_TYPES = {"values": (dict, "a mapping"), "headers": (dict, "a mapping"), "messages": (list, "a list")}


class Options(TypedDict, total=False):
    project: str | None
    task: str | None
    routine: str | None
    step: str | None
    ability: str | None
    scenario: str | None
    values: Mapping[str, Any] | None
    headers: Mapping[str, Any] | None
    conversation_id: str | None
    parent_conversation_id: str | None


@dataclass(frozen=True)
class Rendered:
    config: Json
    versions: dict[str, int]
    warnings: list[Notice]
    conversation_id: str | None


@dataclass(frozen=True)
class Prompt(Rendered):
    # Dictionaries with a role and a content. Any, so that each SDK's own types accept them.
    messages: list[Any]
    # The places of the messages that have cache=true.
    cache_marks: Sequence[int] = ()

    def for_openai(self, **settings: Any) -> Json:
        """Return the arguments of `chat.completions.create`. `settings` are laid over the config."""
        return providers.for_openai(self.messages, self.config | settings)

    def for_anthropic(self, **settings: Any) -> Json:
        """Return the arguments of `messages.create`. `settings` are laid over the config."""
        return providers.for_anthropic(self.messages, self.config | settings, self.cache_marks)


@dataclass(frozen=True)
class Text(Prompt):
    """One template's text, which `messages` has as the user's."""

    text: str = field(kw_only=True)


class BaseClient(ABC):
    label: str

    def render(
        self, template: str, *, agent: str | None = None, kind: Kind | None = None, **options: Unpack[Options]
    ) -> Text:
        """Render one template. The result for one with message statements has no `text`."""
        reply = self._ask(options, template=template, agent=agent, kind=kind)
        if "text" not in reply:
            # Only the caller knows which templates these are, and a union would make every use of `text` a type error.
            return cast(Text, Prompt(messages=reply["messages"], cache_marks=reply["cache_marks"], **_details(reply)))
        return Text(text=reply["text"], messages=[{"role": "user", "content": reply["text"]}], **_details(reply))

    def prompt(
        self, agent: str, kind: Kind, *, messages: Sequence[Mapping[str, Any]] = (), **options: Unpack[Options]
    ) -> Prompt:
        """Render an agent's full prompt for a kind of run. `messages` are earlier ones, put before the run's own."""
        reply = self._ask(options, agent=agent, kind=kind, messages=list(messages))
        return Prompt(messages=reply["messages"], **_details(reply))

    def _ask(self, options: Options, **subject: Any) -> Json:
        if unknown := options.keys() - Options.__annotations__:
            name = min(unknown)
            raise TypeError(f"There is no option {name}. The options are: {', '.join(Options.__annotations__)}.")
        given = {
            name: value for name, value in {**options, **subject, "label": self.label}.items() if value is not None
        }
        try:
            # Go through JSON even for a local render, so that it gets exactly what the server would.
            body = json.loads(json.dumps(given, default=_as_dict))
            json_text.check_storable(body)
        except (TypeError, ValueError) as error:
            raise Refused(f"A render takes only what JSON can hold. {error}") from None
        for name, value in body.items():
            wanted, words = _TYPES.get(name, (str, "text"))
            if not isinstance(value, wanted):
                raise Refused(f"{name} must be {words}.")
        return self._serve(body)

    @abstractmethod
    def _serve(self, body: Json) -> Json:
        """Return the reply to this body of `POST /api/v1/render`."""


def _as_dict(value: Any) -> Json:
    if not isinstance(value, Mapping):
        raise TypeError(f"It cannot hold a {type(value).__name__}.")
    return dict(value)


def _details(reply: Json) -> Json:
    warnings = [Notice(*(each[name] for name in Notice._fields)) for each in reply["warnings"]]
    return {name: reply[name] for name in ("config", "versions", "conversation_id")} | {"warnings": warnings}
