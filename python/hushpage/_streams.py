"""Restoring an answer that comes in parts: strings, or the chunks of OpenAI's chat completions."""

import copy
from collections.abc import Iterator
from typing import Any

from hushpage._messages import as_data, as_type_of
from hushpage.lib import _native

_TEXTS = ("content", "refusal", "reasoning", "reasoning_content")

# One text of an answer: its choice, and its member or the index of its tool call.
Place = tuple[int, str | int]


def _delta_with(member: str | int, text: str) -> dict[str, Any]:
    if isinstance(member, str):
        return {member: text}
    return {"tool_calls": [{"index": member, "function": {"arguments": text}}]}


class AnswerStream:
    def __init__(self, mapping: str) -> None:
        self._mapping = mapping
        self._open: dict[Place, _native.Restorer] = {}
        self._last: object = ""
        self.received: dict[Place, list[str]] = {}
        self.restored: dict[Place, list[str]] = {}
        self.unknown: set[str] = set()

    def add(self, part: object) -> Iterator[Any]:
        """What can be given out by now, of the same type."""
        if part is None:
            return
        self._last = part
        if isinstance(part, str):
            if text := self._restore((0, "content"), part):
                yield text
            return
        chunk = copy.deepcopy(as_data(part))
        if not isinstance(chunk, dict) or "choices" not in chunk:
            raise TypeError("a stream must have strings, or the chunks of a chat completion")
        for choice in chunk["choices"] or []:
            self._restore_choice(choice)
        yield as_type_of(part, chunk)

    def finish(self) -> Iterator[Any]:
        """What a stream that ends without a finish_reason has left."""
        for index, member in list(self._open):
            if not (text := self._restore((index, member), "", is_last=True)):
                continue
            if isinstance(self._last, str):
                yield text
                continue
            choice = {"index": index, "delta": _delta_with(member, text), "finish_reason": None}
            chunk = as_data(self._last) | {"choices": [choice], "usage": None}
            yield as_type_of(self._last, chunk)

    def _restore_choice(self, choice: dict[str, Any]) -> None:
        index, delta = choice.get("index") or 0, choice.get("delta") or {}
        owners: dict[str | int, tuple[dict[str, Any], str]] = {key: (delta, key) for key in _TEXTS}
        for call in delta.get("tool_calls") or []:
            owners[call.get("index") or 0] = call.get("function") or {}, "arguments"
        for member, (owner, key) in owners.items():
            if isinstance(owner.get(key), str):
                owner[key] = self._restore((index, member), owner[key])
        if not choice.get("finish_reason"):
            return
        for member in [member for other, member in self._open if other == index]:
            if not (rest := self._restore((index, member), "", is_last=True)):
                continue
            choice["delta"] = delta
            if member in owners and owners[member][0]:
                owner, key = owners[member]
                owner[key] = (owner.get(key) or "") + rest
            elif isinstance(member, str):
                delta[member] = rest
            else:
                calls = delta.get("tool_calls") or []
                delta["tool_calls"] = calls + _delta_with(member, rest)["tool_calls"]

    def _restore(self, place: Place, part: str, *, is_last: bool = False) -> str:
        if place not in self._open:
            self._open[place] = _native.Restorer(self._mapping)
        text = self._open[place].add(part, is_last)
        self.received.setdefault(place, []).append(part)
        self.restored.setdefault(place, []).append(text)
        if is_last:
            self.unknown.update(self._open.pop(place).unknown())
        return text
