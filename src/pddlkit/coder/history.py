"""The agent's conversation, from which superseded file contents are dropped."""

import json
from dataclasses import replace

from pddlkit.coder.tools import EditFile, ReadFile, Use, WriteFile
from pddlkit.llm.messages import Message, ToolCall

_SUPERSEDED = "(left out: a later version follows)"
_REPORTS = ("check", "plan")
_JUDGEMENTS = ("probe", "critique")
_OUTDATED = "(about an earlier version of the files) "


class History:
    def __init__(self, *opening: Message) -> None:
        self._messages = list(opening)
        self._uses: dict[int, Use | None] = {}
        """By the place of a tool's message: its use if that succeeded."""

    def add(self, message: Message) -> None:
        self._messages.append(message)

    def answer(self, call: ToolCall, use: Use | None, text: str) -> None:
        self._uses[len(self._messages)] = use
        self.add(Message("tool", text, (call,)))

    def messages(self) -> list[Message]:
        """Of each file, the latest whole text and the edits since; of each report, the latest."""
        shown: list[Message] = []
        seen: set[str] = set()
        calls: list[ToolCall] = []
        changed = False
        for place, message in reversed(list(enumerate(self._messages))):
            use = self._uses.get(place)
            if message.role == "tool":
                call = message.calls[0]
                subject = (
                    use.file if isinstance(use, WriteFile | ReadFile | EditFile) else call.name
                )
                stale = subject in seen
                if changed and call.name in _JUDGEMENTS:
                    message = replace(message, text=_OUTDATED + message.text)
                changed |= isinstance(use, WriteFile | EditFile)
                if isinstance(use, WriteFile | ReadFile) or call.name in _REPORTS:
                    seen.add(subject)
                calls.insert(0, _trimmed(call, use) if stale else _well_formed(call))
                message = replace(message, text=_SUPERSEDED) if stale else message
            elif message.role == "assistant":
                message, calls = replace(message, calls=tuple(calls)), []
            shown.append(message)
        return shown[::-1]


def _trimmed(call: ToolCall, use: Use | None) -> ToolCall:
    if not isinstance(use, WriteFile | EditFile):
        return _well_formed(call)
    key = "content" if isinstance(use, WriteFile) else "new_text"
    return call._replace(
        arguments=json.dumps(use.model_dump(exclude_none=True) | {key: _SUPERSEDED})
    )


def _well_formed(call: ToolCall) -> ToolCall:
    """Servers refuse a history that holds arguments which are no JSON object."""
    try:
        if isinstance(json.loads(call.arguments), dict):
            return call
    except (ValueError, RecursionError):
        pass
    return call._replace(arguments="{}")
