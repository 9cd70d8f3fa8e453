"""The command line's options, with "_" for "-". None is the default."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, TypedDict, TypeGuard

from hushpage.lib import _native

Name = str | os.PathLike[str]
Labels = str | Sequence[str] | Mapping[str, str]
ByType = str | Sequence[str] | Mapping[str, str]


class Common(TypedDict, total=False):
    threads: int | None
    fast: bool | None
    device: Literal["auto", "cpu", "gpu"] | None
    on_progress: Callable[[str, int, int], object] | None


class Reading(Common, total=False):
    reader: Name | None
    lang: str | None
    password: str | None
    max_tokens: int | None
    accept_license: bool | None


class OcrOptions(Reading, total=False):
    geometry: Literal["natural", "buckets"] | None
    batch: int | None


class ConvertOptions(OcrOptions, total=False):
    pages: str | int | Sequence[int] | None
    prompt: str | None
    raw: bool | None
    pictures: Literal["placeholder", "embedded", "referenced"] | None
    on_text: Callable[[int, str], object] | None


class TextFile(TypedDict, total=False):
    format: Literal["text", "md", "csv", "json", "jsonl"] | None
    encoding: str | None


class Detecting(Common, TextFile, total=False):
    detector: Name | Sequence[Name] | None
    labels: Labels | None
    threshold: float | None


class ExtractOptions(Detecting, total=False):
    schema: str | Mapping[str, Any] | None
    aggregation: Literal["simple", "first", "max", "average"] | None


class RestoreOptions(Common, TextFile, total=False):
    field: str | Sequence[str] | None
    passphrase: str | None


class ScanOptions(Detecting, Reading, RestoreOptions, total=False):
    policy: Name | None
    operator: ByType | None
    term: str | Sequence[str] | None


class RedactOptions(ScanOptions, total=False):
    to: str | Sequence[str] | None
    pictures: Literal["placeholder", "embedded"] | None
    bar_label: ByType | None
    dpi: int | None


def _is_list(value: object) -> TypeGuard[Iterable[object]]:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | bytearray | Mapping)


def _spell(name: str, value: object) -> Iterator[tuple[str, str]]:
    if name == "labels" and not isinstance(value, str):
        name = "label"  # Which is not parted at commas.
    if isinstance(value, Mapping) and name == "schema":
        yield name, json.dumps(value)
    elif isinstance(value, Mapping) and name in ("label", "operator", "bar_label"):
        yield from ((name, f"{key}={item}") for key, item in value.items())
    elif isinstance(value, Mapping | bytes | bytearray):
        raise TypeError(f"{name} cannot be of the type {type(value).__name__}")
    elif _is_list(value):
        for item in value:
            yield from _spell(name, item)
    elif value is not None:
        yield name, os.fspath(value) if isinstance(value, os.PathLike) else str(value)


def with_environment(options: Mapping[str, Any], names: str) -> dict[str, Any]:
    """`names` come from HUSHPAGE_READER and so on, unless they are given."""
    found = {name: os.environ.get(f"HUSHPAGE_{name.upper()}") for name in names.split()}
    # A generator would be spent on the first of several calls.
    return found | {
        name: list(value) if _is_list(value) else value
        for name, value in options.items()
        if value is not None
    }


def call_of(options: Mapping[str, Any], from_environment: str) -> _native.Call:
    named = with_environment(options, from_environment)
    on_progress, on_text = named.pop("on_progress", None), named.pop("on_text", None)
    accepts_licence = bool(named.pop("accept_license", False))
    pairs = [pair for name, value in named.items() for pair in _spell(name, value)]
    return _native.Call(pairs, on_progress, on_text, accepts_licence)
