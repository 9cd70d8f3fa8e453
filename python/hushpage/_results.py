"""What the jobs give back."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from hushpage._option_types import Name
from hushpage.errors import Error, error_of
from hushpage.lib import _native

if TYPE_CHECKING:
    from docling_core.types.doc.document import DoclingDocument

Json = Mapping[str, Any]


@dataclass(frozen=True)
class Page:
    """Any status but "complete" means that text may be missing."""

    number: int
    status: str
    problem: str
    notes: list[str]


def page_of(data: Json) -> Page:
    return Page(data["page"], data["status"], data["problem"], data["notes"])


@dataclass(frozen=True)
class Chunk:
    """A part of a document, for retrieval. Each box has a `page` and a `box`."""

    text: str
    document: str
    index: int
    headings: list[str]
    pages: list[int]
    boxes: list[dict[str, Any]] = field(repr=False)


def chunks_of(lines: str) -> list[Chunk]:
    names = [member.name for member in fields(Chunk)]
    records = [json.loads(line) for line in lines.split("\n") if line]
    return [Chunk(**{name: record[name] for name in names}) for record in records]


class Document:
    """A converted file."""

    def __init__(self, conversion: _native.Conversion) -> None:
        self._conversion = conversion
        self.pages = [page_of(page) for page in json.loads(conversion.pages())]
        self.dropped_attachments = conversion.attachments()

    @property
    def is_complete(self) -> bool:
        return not self.dropped_attachments and all(
            page.status == "complete" for page in self.pages
        )

    def page(self, number: int) -> "Document":
        return Document(self._conversion.page(number))

    def to_markdown(self) -> str:
        return self._conversion.to("md")

    def to_html(self) -> str:
        return self._conversion.to("html")

    def to_text(self) -> str:
        return self._conversion.to("text")

    def to_doctags(self) -> str:
        return self._conversion.to("doctags")

    def to_chunks(self) -> list[Chunk]:
        """Within the `chunk_size` or `chunk_tokens` that it was converted with."""
        return chunks_of(self._conversion.to("chunks"))

    def to_json(self) -> str:
        """A DoclingDocument."""
        return self._conversion.to("json")

    def to_pdf(self) -> bytes:
        """A searchable copy of a PDF or an image that was converted with `to="pdf"`."""
        return self._conversion.pdf()

    def to_docling(self) -> "DoclingDocument":
        """Needs docling-core, which `hushpage[docling]` installs."""
        from docling_core.types.doc.document import DoclingDocument

        return DoclingDocument.model_validate_json(self.to_json())

    def report(self) -> list[dict[str, Any]]:
        """How each page was read, and what was corrected."""
        return cast("list[dict[str, Any]]", json.loads(self._conversion.report()))


@dataclass(frozen=True)
class Word:
    page: int
    text: str
    box: tuple[float, float, float, float]
    confidence: float


@dataclass(frozen=True)
class Transcript:
    """A form feed parts the pages' texts. Only an OCR engine gives words."""

    text: str
    pages: list[Page]
    words: list[Word] = field(repr=False)


@dataclass(frozen=True)
class Entity:
    label: str
    text: str
    start: int
    end: int
    confidence: float


@dataclass(frozen=True)
class Extraction:
    """`data` is the whole result, in the shape of the `gliner2` package."""

    entities: list[Entity]
    data: dict[str, Any] = field(repr=False)


@dataclass(frozen=True)
class Finding:
    """In text it has `start` and `end`, and in any other file `text` and maybe `page`."""

    type: str
    score: float
    start: int | None = None
    end: int | None = None
    record: int | None = None
    field: str | None = None
    page: int | None = None
    text: str | None = None


@dataclass(frozen=True)
class Flag:
    """A reason for a person to look. `page` and `line` count from 1, and are 0 if it has none."""

    reason: str
    page: int
    line: int = 0


@dataclass(frozen=True)
class File:
    name: str
    content: bytes = field(repr=False)

    @property
    def text(self) -> str:
        """Of a file in UTF-8."""
        return self.content.decode()

    def save(self, path: Name = ".", *, overwrite: bool = False) -> Path:
        """Writes it whole or not at all. In a folder, it keeps its name."""
        target = Path(path) / self.name if Path(path).is_dir() else Path(path)
        _native.write_file(target, self.content, overwrite, self._is_private())
        return target

    def _is_private(self) -> bool:
        return False


@dataclass(frozen=True)
class Scan(File):
    """The findings file, which quotes its input; or of a text file, its findings' offsets."""

    findings: list[Finding]
    flags: list[Flag]
    review: bytes = field(repr=False)
    """The findings file that `redact` takes, also for a text file."""

    def _is_private(self) -> bool:
        return True


@dataclass(frozen=True)
class Redaction(File):
    """The redacted file. `verdict` is "clean", or "review" if there are flags."""

    verdict: str
    values: int
    flags: list[Flag]
    others: list[File]
    """The further formats of `to`."""
    hidden: dict[str, int]
    """How many hidden things it lacks, by kind."""
    warnings: list[str]


@dataclass(frozen=True)
class Outcome:
    """Of one file of many. `verdict` is also "converted", "partial", "skipped" or "failed"."""

    file: Path
    verdict: str
    written: list[Path] = field(default_factory=list)
    incomplete_pages: list[Page] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    error: Error | None = None
    kept: list[Path] = field(default_factory=list)
    """The results that were there already."""
    values: int = 0
    warnings: list[str] = field(default_factory=list)
    hidden: dict[str, int] = field(default_factory=dict)


def outcome_of(data: Json) -> Outcome:
    return Outcome(
        Path(data["file"]),
        data["verdict"],
        [Path(path) for path in data["written"]],
        [page_of(page) for page in data["incomplete_pages"]],
        [Flag(**flag) for flag in data["flags"]],
        data["error"] and error_of(**data["error"]),
        [Path(path) for path in data["kept"]],
        data["values"],
        data["warnings"],
        data["hidden"],
    )
