"""A labelled text, as a row of pieces."""

from collections.abc import Iterable
from typing import NamedTuple

TYPES = ("PER", "STREET", "LOC", "ORG", "ID")
TAGS = ("O", *(f"{part}-{name}" for name in TYPES for part in "BI"))

Kinds = frozenset[str]
NOTHING = Kinds({"O"})
PERSON = Kinds({"PER"})
ANYTHING = Kinds({"O", *TYPES})


class Piece(NamedTuple):
    text: str
    # What it may be. There are several where its source does not tell them apart.
    kinds: Kinds


Example = list[Piece]
Span = tuple[int, int, Kinds]


def from_spans(text: str, spans: Iterable[Span]) -> Example:
    """Of nested spans, the outer one counts, and of equal ones the first."""
    pieces, at = [], 0
    for start, end, kinds in sorted(spans, key=lambda span: (span[0], -span[1])):
        if start >= at:
            pieces += [Piece(text[at:start], NOTHING), Piece(text[start:end], kinds)]
            at = end
    return [piece for piece in [*pieces, Piece(text[at:], NOTHING)] if piece.text]


def text_of(example: Example) -> str:
    return "".join(piece.text for piece in example)


def has_person(example: Example) -> bool:
    return any(piece.kinds == PERSON for piece in example)
