"""Readers of the formats in which labelled texts are published."""

import json
import re
from collections.abc import Iterator

Span = tuple[int, int, str]
# A sentence and its spans, with the source's own labels.
Labelled = tuple[str, list[Span]]
Files = dict[str, str]


def json_lines(files: Files) -> Iterator[Labelled]:
    for content in files.values():
        for line in filter(None, content.split("\n")):
            record = json.loads(line)
            yield record["text"], [tuple(span) for span in record["spans"]]


def joined(rows: list[tuple[str, str]], space: str) -> Labelled:
    text = ""
    spans: list[Span] = []
    before = "O"
    for word, tag in rows:
        text += space if text else ""
        if tag.startswith("I-") and before[2:] == tag[2:]:
            spans[-1] = (spans[-1][0], len(text) + len(word), tag[2:])
        elif tag != "O":
            spans.append((len(text), len(text) + len(word), tag[2:]))
        text += word
        before = tag
    return text, spans


def columns(files: Files) -> Iterator[Labelled]:
    """A word and its BIO tag on each line. Some sets have no empty lines between sentences."""
    long_enough = 25
    for content in files.values():
        rows: list[tuple[str, str]] = []
        for line in [*content.split("\n"), ""]:
            cells = line.split()
            is_word = len(cells) > 1 and re.fullmatch(r"O|[BI]-.+", cells[-1]) is not None
            if is_word and cells[0] != "-DOCSTART-":
                rows.append((cells[0], cells[-1]))
            ends = is_word and len(rows) > long_enough and rows[-1][0].endswith(".")
            if rows and (not cells or (ends and rows[-1][1] == "O")):
                yield joined(rows, " ")
                rows = []


def characters(files: Files) -> Iterator[Labelled]:
    """The same with a character on each line, followed by its position in its word."""
    for content in files.values():
        for block in content.strip().split("\n\n"):
            yield joined([(line[0], line.split()[-1]) for line in block.split("\n")], "")


def lines_of(text: str, spans: list[Span]) -> Iterator[Labelled]:
    for line in re.finditer(r"[^\n]*\w[^\n]*", text):
        start, end = line.span()
        yield line[0], [(a - start, b - start, n) for a, b, n in spans if start <= a < b <= end]


def brat(files: Files) -> Iterator[Labelled]:
    for name, content in files.items():
        if name.endswith(".ann"):
            found = re.findall(r"^T\d+\t(\S+) (\d+) (\d+)\t", content, re.MULTILINE)
            spans = [(int(start), int(end), label) for label, start, end in found]
            yield from lines_of(files[name.removesuffix("ann") + "txt"], spans)


def fact_ru_eval(files: Files) -> Iterator[Labelled]:
    """An object lists its spans by number. Each run of neighbouring ones is a mention."""
    for name, content in files.items():
        stem = name.removesuffix(".objects")
        if stem == name or f"{stem}.txt" not in files:
            continue
        rows = [line.split() for line in files[f"{stem}.spans"].splitlines()]
        places = {row[0]: (int(row[2]), int(row[2]) + int(row[3])) for row in rows}
        spans: list[Span] = []
        for line in content.splitlines():
            _, label, *numbers = line.partition("#")[0].split()
            mention: list[Span] = []
            for start, end in sorted(places[number] for number in numbers):
                if mention and start <= mention[-1][1] + 1:
                    mention[-1] = (mention[-1][0], max(end, mention[-1][1]), label)
                else:
                    mention.append((start, end, label))
            spans += mention
        yield from lines_of(files[f"{stem}.txt"], spans)


def inline_tags(files: Files) -> Iterator[Labelled]:
    """A program's labels. One whose words also occur in lower case is marked as doubtful."""
    for content in files.values():
        common = set(re.findall(r"\b[a-zà-ù]+\b", content))
        for line in content.splitlines():
            text, spans = "", []
            for label, value, plain in re.findall(r"<([A-Z]+)>(.*?)</\1>|([^<]+)", line):
                if label:
                    is_doubtful = not common.isdisjoint(re.findall(r"\w+", value.lower()))
                    spans.append((len(text), len(text + value), "?" if is_doubtful else label))
                text += value + plain
            yield text, spans
