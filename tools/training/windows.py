"""Labelled texts as the model reads them: tokens, with a mark for each line end and cell end."""

import random
import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import accumulate

from tokenizers import Tokenizer

from tools.training.changes import changed
from tools.training.documents import Language
from tools.training.examples import ANYTHING, TAGS, Example, Kinds, has_person, text_of

# As hushpage's own detector cuts a text: see "marks" in docs/models.md.
BREAK = re.compile(r"(\s*\n\s*|\s*\t\s*| {3,})")
MARKS = {"line": "•", "cell": ";"}
LENGTHS = (24, 48, 64, 96, 126, 126, 126, 160)

# A token, and the set of tags that would be right for it, one bit for each.
Labelled = tuple[int, int]


@cache
def right_tags(kinds: Kinds, *, begins: bool) -> int:
    parts = "BI" if "O" in kinds else "B" if begins else "I"
    names = {"O"} & kinds | {f"{part}-{kind}" for part in parts for kind in kinds}
    return sum(1 << index for index, tag in enumerate(TAGS) if tag in names)


def tokens_of(example: Example, tokenizer: Tokenizer) -> list[Labelled]:
    ends = list(accumulate(len(piece.text) for piece in example))
    tokens: list[Labelled] = []
    at, last = 0, -1
    for index, part in enumerate(BREAK.split(text_of(example))):
        text = MARKS["line" if "\n" in part else "cell"] if index % 2 else part
        encoding = tokenizer.encode(text, add_special_tokens=False)
        for token, (start, end) in zip(encoding.ids, encoding.offsets, strict=True):
            if index % 2:
                tokens.append((token, right_tags(ANYTHING, begins=False)))
                continue
            # A Chinese token may hold the end of a name and the start of the next word.
            touched = range(bisect_right(ends, at + start), bisect_right(ends, at + end - 1) + 1)
            piece = min(touched, key=lambda i: "O" in example[i].kinds, default=last)
            tokens.append((token, right_tags(example[piece].kinds, begins=piece != last)))
            last = piece
        at += len(part)
    return tokens


def real_texts(sentences: list[Example], language: Language) -> Iterator[Example]:
    """Without end. Each round takes every sentence with a name, and some of the others."""
    dice = language.dice
    while True:
        chosen = [each for each in sentences if has_person(each) or dice.random() < 0.45]
        dice.shuffle(chosen)
        yield from (changed(each, language, is_real=True) for each in chosen)


def made_up_texts(language: Language) -> Iterator[Example]:
    while True:
        yield changed(language.write("document"), language, is_real=False)


def windows_of(
    texts: Iterator[Example], count: int, tokenizer: Tokenizer, dice: random.Random
) -> Iterator[list[Labelled]]:
    """About `count` tokens in all: texts alone, and runs of them cut as a long document is."""
    line_mark = tokenizer.encode(MARKS["line"], add_special_tokens=False).ids
    while count > 0:
        tokens = tokens_of(next(texts), tokenizer)
        length = max(LENGTHS)
        if dice.random() < 0.5:
            length = dice.choice(LENGTHS)
            while len(tokens) < length:
                if dice.random() < 0.6:
                    tokens += [(mark, right_tags(ANYTHING, begins=False)) for mark in line_mark]
                tokens += tokens_of(next(texts), tokenizer)
        count -= len(tokens)
        yield from (tokens[at : at + length] for at in range(0, len(tokens), length))
