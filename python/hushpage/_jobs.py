"""The jobs on one file or one text."""

import json
import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Unpack, overload

from hushpage._options import (
    ConvertOptions,
    ExtractOptions,
    Name,
    OcrOptions,
    RedactOptions,
    RestoreOptions,
    ScanOptions,
    call_of,
)
from hushpage._results import (
    Document,
    Entity,
    Extraction,
    File,
    Finding,
    Outcome,
    Page,
    Redaction,
    Scan,
    Transcript,
    Word,
    outcome_of,
    page_of,
)
from hushpage._session import session
from hushpage._sources import Source, open_source
from hushpage.errors import IncompleteWarning, ReviewWarning, UsageError
from hushpage.lib import _native

READING = "reader password"
REDACTING = "reader password detector passphrase"
_UTF8 = {"encoding": "UTF-8"}

Findings = Scan | Name | Mapping[str, Any]


def _warn_of_pages(name: Path, pages: Sequence[Page]) -> None:
    for page in pages:
        if page.status != "complete":
            message = f'"{name}", page {page.number} is incomplete: {page.problem}'
            warnings.warn(message, IncompleteWarning, stacklevel=3)


def _files_of(
    source: "Source | None", text: str | None, name: str | None, findings: bytes = b""
) -> _native.Files:
    files = _native.Files()
    if source is not None and text is None:
        files.add(*open_source(source, name), findings)
    elif source is None and text is not None and not findings:
        files.add(Path("text.txt"), text.encode(), b"")
    else:
        raise UsageError("pass either a file or text=")
    return files


def _only_outcome(
    outcomes: list[tuple[str, list[tuple[Path, bytes]]]],
) -> tuple[Outcome, int, list[File]]:
    ((details, results),) = outcomes
    data = json.loads(details)
    outcome = outcome_of(data)
    if outcome.error:
        raise outcome.error
    for warning in data["warnings"]:
        warnings.warn(f'"{outcome.file}": {warning}', IncompleteWarning, stacklevel=3)
    return outcome, data["values"], [File(str(name), content) for name, content in results]


def convert(
    source: Source, *, name: str | None = None, **options: Unpack[ConvertOptions]
) -> Document:
    """Reads a PDF, an image, DoclingDocument JSON or DocTags. `name` is for bytes."""
    path, content = open_source(source, name)
    document = Document(session().convert(path, content, call_of(options, READING)))
    _warn_of_pages(path, document.pages)
    return document


def ocr(source: Source, *, name: str | None = None, **options: Unpack[OcrOptions]) -> Transcript:
    """A line, a crop or a photo as plain text."""
    path, content = open_source(source, name)
    data = json.loads(session().ocr(path, content, call_of(options, READING)))
    words = [
        Word(page["page"], word["text"], tuple(word["box"]), word["confidence"])
        for page in data["pages"]
        for word in page.get("words", [])
    ]
    transcript = Transcript(data["text"], [page_of(page) for page in data["pages"]], words)
    _warn_of_pages(path, transcript.pages)
    return transcript


def extract(
    source: "Source | None" = None, *, text: str | None = None, **options: Unpack[ExtractOptions]
) -> Extraction:
    """Entities for any labels, as the model gives them."""
    call = call_of(options, "detector")
    if source is None and text is not None:
        data = json.loads(session().extract(text, call))
    else:
        _, _, (file,) = _only_outcome(session().extract_files(_files_of(source, text, None), call))
        data = json.loads(file.content)
    entities = [
        Entity(label, entity["text"], entity["start"], entity["end"], entity["confidence"])
        for label, found in data.get("entities", {}).items()
        for entity in ([found] if isinstance(found, dict) else found or [])
    ]
    return Extraction(entities, data)


@overload
def scan(*, text: str, **options: Unpack[ScanOptions]) -> list[Finding]: ...
@overload
def scan(source: Source, *, name: str | None = None, **options: Unpack[ScanOptions]) -> Scan: ...
def scan(
    source: "Source | None" = None,
    *,
    text: str | None = None,
    name: str | None = None,
    **options: Unpack[ScanOptions],
) -> list[Finding] | Scan:
    """Where the personal data is. It changes nothing."""
    if source is None and text is not None:
        found = session().scan(text, call_of(options, "detector passphrase"))
        return [Finding(**finding) for finding in json.loads(found)]
    files = _files_of(source, text, name)
    outcome, _, (file,) = _only_outcome(session().scan_files(files, call_of(options, REDACTING)))
    _warn_of_pages(outcome.file, outcome.incomplete_pages)
    if file.name.endswith(".json"):
        findings = [
            Finding(one["type"], one["score"], page=one["page"], text=one["text"])
            for one in json.loads(file.content)["findings"]
        ]
    else:
        findings = [
            Finding(**one, record=record)
            for record, line in enumerate(file.content.splitlines())
            for one in json.loads(line)["findings"]
        ]
    return Scan(file.name, file.content, findings, outcome.flags)


def _content_of(findings: Findings | None) -> bytes:
    if findings is None:
        return b""
    if isinstance(findings, Mapping):
        return json.dumps(findings).encode()
    content = findings.content if isinstance(findings, Scan) else Path(findings).read_bytes()
    if not content:
        raise UsageError("the findings file is empty")
    return content


def _rewrite(
    job: Callable[[_native.Files, _native.Call], list[tuple[str, list[tuple[Path, bytes]]]]],
    files: _native.Files,
    call: _native.Call,
    vault: Name | None,
) -> tuple[Outcome, int, list[File]]:
    files.use_paths(os.fspath(vault or ""), "", "")
    return _only_outcome(job(files, call))


@overload
def redact(*, text: str, vault: Name | None = None, **options: Unpack[RedactOptions]) -> str: ...
@overload
def redact(
    source: Source,
    *,
    name: str | None = None,
    findings: Findings | None = None,
    vault: Name | None = None,
    **options: Unpack[RedactOptions],
) -> Redaction: ...
def redact(
    source: "Source | None" = None,
    *,
    text: str | None = None,
    name: str | None = None,
    findings: Findings | None = None,
    vault: Name | None = None,
    **options: Unpack[RedactOptions],
) -> str | Redaction:
    """A copy without the personal data. With `findings`, those go and nothing is searched."""
    files = _files_of(source, text, name, _content_of(findings))
    call = call_of({**options, **(_UTF8 if text is not None else {})}, REDACTING)
    outcome, values, (file, *others) = _rewrite(session().redact_files, files, call, vault)
    if text is not None:
        return file.text
    _warn_of_pages(outcome.file, outcome.incomplete_pages)
    if outcome.flags:
        reasons = ", ".join(sorted({flag.reason for flag in outcome.flags}))
        message = f'"{outcome.file}": a person should look: {reasons}'
        warnings.warn(message, ReviewWarning, stacklevel=2)
    return Redaction(file.name, file.content, outcome.verdict, values, outcome.flags, others)


@overload
def restore(*, text: str, vault: Name, **options: Unpack[RestoreOptions]) -> str: ...
@overload
def restore(
    source: Source, *, vault: Name, name: str | None = None, **options: Unpack[RestoreOptions]
) -> File: ...
def restore(
    source: "Source | None" = None,
    *,
    vault: Name,
    text: str | None = None,
    name: str | None = None,
    **options: Unpack[RestoreOptions],
) -> str | File:
    """Puts the originals that `vault` holds in the place of their placeholders."""
    call = call_of({**options, **(_UTF8 if text is not None else {})}, "passphrase")
    _, _, (file,) = _rewrite(session().restore_files, _files_of(source, text, name), call, vault)
    return file if text is None else file.text
