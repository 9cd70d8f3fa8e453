"""The jobs on one file or one text."""

import json
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Unpack, overload

from hushpage._option_types import (
    ConvertOptions,
    ExtractOptions,
    Name,
    OcrOptions,
    RedactOptions,
    RestoreOptions,
    ScanOptions,
)
from hushpage._options import call_of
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

Findings = Scan | Name | Mapping[str, Any]


def _warn_of_pages(name: Path, pages: Sequence[Page]) -> None:
    for page in pages:
        if page.status != "complete":
            message = f'"{name}", page {page.number} is incomplete: {page.problem}'
            warnings.warn(message, IncompleteWarning, stacklevel=3)


def warn_of(outcome: Outcome, *, has_flags: bool = True) -> None:
    for warning in outcome.warnings:
        warnings.warn(f'"{outcome.file}": {warning}', IncompleteWarning, stacklevel=4)
    if outcome.flags and has_flags:
        reasons = ", ".join(sorted({flag.reason for flag in outcome.flags}))
        message = f'"{outcome.file}": a person should look: {reasons}'
        warnings.warn(message, ReviewWarning, stacklevel=4)


def _run(
    job: str,
    options: Mapping[str, Any],
    source: "Source | None",
    text: str | None,
    name: str | None = None,
    findings: bytes = b"",
) -> tuple[Outcome, list[File]]:
    if source is not None and text is None:
        call = call_of(job, options)
        call.add_file(*open_source(source, name), findings)
    elif source is None and text is not None and not findings:
        call = call_of(job, {**options, "encoding": "UTF-8"})
        call.add_file(Path("text.txt"), text.encode(), b"")
    else:
        raise UsageError("pass either a file or text=")
    ((details, results),) = session().run(call)
    outcome = outcome_of(json.loads(details))
    if outcome.error:
        raise outcome.error
    warn_of(outcome, has_flags=job != "scan")
    return outcome, [File(str(name), content) for name, content in results]


def convert(
    source: Source, *, name: str | None = None, **options: Unpack[ConvertOptions]
) -> Document:
    """Reads a PDF, an image, an Office file, a mail or a text. `name` is for bytes."""
    path, content = open_source(source, name)
    document = Document(session().convert(call_of("convert", options), path, content))
    _warn_of_pages(path, document.pages)
    for attachment in document.dropped_attachments:
        message = f'"{path}": "{attachment}" is left out'
        warnings.warn(message, IncompleteWarning, stacklevel=2)
    return document


def ocr(source: Source, *, name: str | None = None, **options: Unpack[OcrOptions]) -> Transcript:
    """A line, a crop or a photo as plain text."""
    path, content = open_source(source, name)
    data = json.loads(session().ocr(call_of("ocr", options), path, content))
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
    if source is None and text is not None:
        data = json.loads(session().extract(call_of("extract_text", options), text))
    else:
        _, (file,) = _run("extract", options, source, text)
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
        found = session().scan(call_of("scan", options), text)
        return [Finding(**finding) for finding in json.loads(found)]
    outcome, files = _run("scan", options, source, text, name)
    file = files[0]
    _warn_of_pages(outcome.file, outcome.incomplete_pages)
    if file.name.endswith(".json"):
        review = json.loads(file.content)
        findings = [
            Finding(one["type"], one["score"], page=one.get("page"), text=one["text"])
            for part in (review, *review.get("files", ()))
            for one in part["findings"]
        ]
    else:
        findings = [
            Finding(**one, record=record)
            for record, line in enumerate(file.content.splitlines())
            for one in json.loads(line)["findings"]
        ]
    return Scan(file.name, file.content, findings, outcome.flags, files[-1].content)


def _content_of(findings: Findings | None) -> bytes:
    if findings is None:
        return b""
    if isinstance(findings, Mapping):
        return json.dumps(findings).encode()
    content = findings.review if isinstance(findings, Scan) else Path(findings).read_bytes()
    if not content:
        raise UsageError("the findings file is empty")
    return content


@overload
def redact(*, text: str, **options: Unpack[RedactOptions]) -> str: ...
@overload
def redact(
    source: Source,
    *,
    name: str | None = None,
    findings: Findings | None = None,
    **options: Unpack[RedactOptions],
) -> Redaction: ...
def redact(
    source: "Source | None" = None,
    *,
    text: str | None = None,
    name: str | None = None,
    findings: Findings | None = None,
    **options: Unpack[RedactOptions],
) -> str | Redaction:
    """A copy without the personal data. With `findings`, those go and nothing is searched."""
    reviewed = _content_of(findings)
    outcome, (file, *others) = _run("redact", options, source, text, name, reviewed)
    if text is not None:
        return file.text
    _warn_of_pages(outcome.file, outcome.incomplete_pages)
    return Redaction(
        file.name,
        file.content,
        outcome.verdict,
        outcome.values,
        outcome.flags,
        others,
        outcome.hidden,
        outcome.warnings,
    )


@overload
def restore(*, text: str, **options: Unpack[RestoreOptions]) -> str: ...
@overload
def restore(
    source: Source, *, name: str | None = None, **options: Unpack[RestoreOptions]
) -> File: ...
def restore(
    source: "Source | None" = None,
    *,
    text: str | None = None,
    name: str | None = None,
    **options: Unpack[RestoreOptions],
) -> str | File:
    """Puts the originals that `vault` holds in the place of their placeholders."""
    _, (file,) = _run("restore", options, source, text, name)
    return file if text is None else file.text
