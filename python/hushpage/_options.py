"""Hands a job's keyword arguments to the library's option table, which checks them."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal, TypeGuard

from hushpage._option_types import TAKE_JSON, TAKE_PAIRS
from hushpage.lib import _native

FrontEnd = Literal["one_file", "folders"]


def _is_list(value: object) -> TypeGuard[Iterable[object]]:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | bytearray | Mapping)


def _spell(name: str, value: object) -> Iterator[tuple[str, str]]:
    if name == "labels" and not isinstance(value, str):
        name = "label"  # Which is not parted at commas.
    if isinstance(value, Mapping) and name in TAKE_JSON:
        yield name, json.dumps(value)
    elif isinstance(value, Mapping) and name in TAKE_PAIRS:
        yield from ((name, f"{key}={item}") for key, item in value.items())
    elif isinstance(value, Mapping | bytes | bytearray):
        raise TypeError(f"{name} cannot be of the type {type(value).__name__}")
    elif _is_list(value):
        for item in value:
            yield from _spell(name, item)
    elif value is not None:
        yield name, os.fspath(value) if isinstance(value, os.PathLike) else str(value)


def with_environment(job: str, options: Mapping[str, Any]) -> dict[str, Any]:
    """Adds what HUSHPAGE_READER and so on say, unless the option is given."""
    # A generator would be spent on the first of several calls.
    given = {
        name: list(value) if _is_list(value) else value
        for name, value in options.items()
        if value is not None
    }
    return dict(_native.from_environment(job, list(given))) | given


def exact_call(job: str, front_end: FrontEnd, options: Mapping[str, Any]) -> _native.Call:
    """One that this process's environment does not change."""
    named = dict(options)
    on_progress, on_text = named.pop("on_progress", None), named.pop("on_text", None)
    pairs = [
        (name, text.encode(errors="surrogateescape"))  # A path need not be UTF-8.
        for option in named.items()
        for name, text in _spell(*option)
    ]
    return _native.Call(job, front_end, pairs, on_progress, on_text)


def call_of(job: str, options: Mapping[str, Any], front_end: FrontEnd = "one_file") -> _native.Call:
    return exact_call(job, front_end, with_environment(job, options))
