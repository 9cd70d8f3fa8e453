"""What the loaders for LangChain and LlamaIndex share."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hushpage._folders import redact_files
from hushpage._jobs import convert, warn_of
from hushpage._option_types import Name
from hushpage._results import Chunk, chunks_of
from hushpage.errors import InputError
from hushpage.lib import _native

Paths = Name | Iterable[Name]


def as_list(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(one) for one in paths]


def _files_in(path: Path) -> Iterator[Path]:
    for file, problem in (
        _native.list_folder(path, Path(os.devnull)) if path.is_dir() else [(path, "")]
    ):
        if problem:
            raise InputError(problem)
        if file == path or file.stat().st_size > 0:
            yield file


def _converted(paths: list[Path], options: Mapping[str, Any]) -> Iterator[tuple[str, Chunk]]:
    for file in (file for path in paths for file in _files_in(path)):
        for chunk in convert(file, **options).to_chunks():
            yield str(file), chunk


def _redacted(paths: list[Path], options: Mapping[str, Any]) -> Iterator[tuple[str, Chunk]]:
    """In one run, so that a person has one placeholder in all. A path may hold a name too."""
    with TemporaryDirectory() as folder:
        for outcome in redact_files(paths, folder, to="chunks", **options):
            if outcome.error:
                raise outcome.error
            warn_of(outcome)
            (result,) = outcome.written
            source = str(result.relative_to(folder)).removesuffix(".redacted.chunks.jsonl")
            for chunk in chunks_of(result.read_text(encoding="utf-8")):
                yield source, chunk


def load(
    paths: list[Path], redact: bool, options: Mapping[str, Any]
) -> Iterator[tuple[str, dict[str, str | int]]]:
    """Each chunk's text and metadata. Many vector stores take only strings and numbers there."""
    for source, chunk in (_redacted if redact else _converted)(paths, options):
        metadata: dict[str, str | int] = {"source": source, "chunk": chunk.index}
        metadata["headings"] = " > ".join(chunk.headings)
        if chunk.pages:
            metadata |= {"page": chunk.pages[0], "last_page": chunk.pages[-1]}
        yield chunk.text, metadata | {"boxes": json.dumps(chunk.boxes)}
