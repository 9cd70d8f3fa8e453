"""Masking what goes to a language model, and restoring what comes back."""

import json
import re
import threading
import warnings
from collections.abc import AsyncIterable, AsyncIterator, Iterable, Iterator, Mapping
from typing import Any, TypeVar, Unpack, overload

from hushpage._messages import as_data, as_type_of, refuse_media, with_texts
from hushpage._option_types import MaskOptions
from hushpage._options import exact_call, with_environment
from hushpage._session import session
from hushpage._streams import AnswerStream
from hushpage.errors import IncompleteWarning, InputError, ReviewWarning
from hushpage.lib import _native

Answer = TypeVar("Answer")
Part = TypeVar("Part")


def _encodable(text: str) -> str:
    """Half a surrogate pair has no UTF-8."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


def _is_from_model(message: object) -> bool:
    return isinstance(message, Mapping) and (
        message.get("role") == "assistant" or message.get("type") in ("function_call", "reasoning")
    )


class Conversation:
    """One chat with a hosted model, in which each person and value keeps one placeholder.

    `mapping` continues an earlier one. With `strict`, an answer that has an unknown placeholder
    raises InputError. With `allow_media`, pictures, sound and files are sent on as they are.
    """

    def __init__(
        self,
        mapping: Mapping[str, Any] | None = None,
        *,
        strict: bool = False,
        allow_media: bool = False,
        **options: Unpack[MaskOptions],
    ) -> None:
        self._mapping = json.dumps(mapping or {})
        self._is_strict, self._allows_media = strict, allow_media
        self._options = with_environment("mask", options)
        exact_call("mask", "one_file", self._options)  # Wrong options are refused now,
        _native.Restorer(self._mapping)  # and so is a wrong mapping.
        self._lock = threading.Lock()
        self._masked: dict[str, str] = {}
        self._as_written: dict[str, str] = {}  # The model's own texts, by their restored ones.

    @property
    def mapping(self) -> dict[str, Any]:
        """All that restores an answer, as JSON's types. It holds the originals."""
        return dict(json.loads(self._mapping))

    @overload
    def mask(self, messages: str) -> str: ...
    @overload
    def mask(self, messages: Iterable[Any]) -> list[Any]: ...
    def mask(self, messages: str | Iterable[Any]) -> str | list[Any]:
        """A copy without the personal data. Only the texts that are new are searched."""
        if isinstance(messages, Mapping) or hasattr(messages, "model_dump"):
            raise TypeError("pass a text, or a list of messages")
        given = [messages] if isinstance(messages, str) else [as_data(one) for one in messages]
        if not self._allows_media:
            refuse_media(given)
        with self._lock:
            new: dict[str, str] = {}

            def copy_of(message: object) -> Any:  # noqa: ANN401
                own = self._as_written if _is_from_model(message) else {}

                def masked(text: str) -> str:
                    known = own.get(text, self._masked.get(text))
                    return new.setdefault(text, text) if known is None else known

                return with_texts(message, masked)

            for message in given:
                copy_of(message)
            if new:
                self._search(list(new))
            copies = [copy_of(message) for message in given]
        return str(copies[0]) if isinstance(messages, str) else copies

    def restore(self, answer: Answer) -> Answer:
        """A text, a message or a whole completion, with the originals."""
        unknown: set[str] = set()

        def restored(text: str) -> str:
            restorer = _native.Restorer(self._mapping)
            original = restorer.add(_encodable(text), True)
            unknown.update(restorer.unknown())
            self._as_written[original] = text
            return original

        result = as_type_of(answer, with_texts(answer, restored))
        self._report(unknown)
        return result

    def restore_stream(self, parts: Iterable[Part]) -> Iterator[Part]:
        """The same for strings, or for the chunks of a chat completion, as they arrive."""
        stream = AnswerStream(self._mapping)
        for part in parts:
            yield from stream.add(part)
        yield from stream.finish()
        self._end(stream)

    async def restore_async_stream(self, parts: AsyncIterable[Part]) -> AsyncIterator[Part]:
        stream = AnswerStream(self._mapping)
        async for part in parts:
            for restored in stream.add(part):
                yield restored
        for restored in stream.finish():
            yield restored
        self._end(stream)

    def _search(self, texts: list[str]) -> None:
        call = exact_call("mask", "one_file", self._options)
        done = json.loads(session().mask(call, [_encodable(one) for one in texts], self._mapping))
        if done["flags"]:  # First, since it may be raised.
            reasons = ", ".join(sorted({flag["reason"] for flag in done["flags"]}))
            warnings.warn(f"a person should look: {reasons}", ReviewWarning, stacklevel=3)
        self._mapping = done["mapping"]
        self._masked.update(zip(texts, done["texts"], strict=True))

    def _end(self, stream: AnswerStream) -> None:
        for place, parts in stream.restored.items():
            self._as_written["".join(parts)] = "".join(stream.received[place])
        self._report(stream.unknown)

    def _report(self, unknown: set[str]) -> None:
        if not unknown:
            return
        message = _native.describe_unknown(sorted(unknown))
        if self._is_strict:
            raise InputError(message)
        warnings.warn(message, IncompleteWarning, stacklevel=3)
