"""A conversation as plain data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

from pddlkit.errors import ToolError


class ModelError(ToolError):
    """The model could not be reached, or refused the request."""


class Tool(NamedTuple):
    name: str
    description: str
    parameters: Mapping[str, Any]
    """A JSON schema."""


class ToolCall(NamedTuple):
    id: str
    name: str
    arguments: str
    """As the model wrote them, which may not be JSON."""


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant", "tool"]
    text: str
    calls: tuple[ToolCall, ...] = ()
    """An assistant's calls, or the one call that a tool's message answers."""
    native: Any = field(default=None, compare=False, repr=False)
    """The provider's own form of a reply, since some need their reasoning handed back."""


@dataclass(frozen=True)
class Reply:
    message: Message
    cut_off: bool = False
    input_tokens: int = 0
    output_tokens: int = 0


class Model(Protocol):
    name: str

    def reply(self, messages: Sequence[Message], tools: Sequence[Tool] = ()) -> Reply:
        """Raises `ModelError` once retries are used up."""
