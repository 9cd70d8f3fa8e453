"""A text on its way into a document: other names, case, wrapping, misreadings."""

import re
from collections.abc import Callable

from tools.training.documents import Language
from tools.training.examples import PERSON, Example, Piece, text_of

LOOK_ALIKES = {
    **dict(zip("lIioOeacSBgtunh015", "11l00coe589fnubOlS", strict=True)),
    **{"m": "rn", "d": "cl", "w": "vv", "ü": "u", "ö": "o", "ä": "a", "é": "e", "ß": "B", ".": ","},
    **dict(zip("یکبتنرجح", "يكپثتزخج", strict=True)),
}
PERSIAN_DIGITS = str.maketrans("0123456789", "۰۱۲۳۴۵۶۷۸۹")


def each(example: Example, change: Callable[[str], str]) -> Example:
    return [Piece(change(piece.text), piece.kinds) for piece in example]


def with_other_names(example: Example, language: Language) -> Example:
    """So that a name is learnt from its place in the sentence, and not by heart."""

    def other(name: str) -> str:
        if language.script == "han" and language.dice.random() < 0.6:
            return language.dice.choice(language.names)
        one_word = language.dice.choice(("PER.given", "PER.family"))
        return text_of(
            language.write("PER" if " " in name or language.script == "han" else one_word)
        )

    return [Piece(other(p.text), PERSON) if p.kinds == PERSON else p for p in example]


def as_typed(text: str) -> str:
    """Takes back the spaces that a set put around its punctuation."""
    return re.sub(r" (?=[.,;:!?)،؟]|n't|['’](?:s|m|re|ve|ll|d)\b)|(?<=\() ", "", text)


def changed(example: Example, language: Language, *, is_real: bool) -> Example:
    dice = language.dice
    if is_real and dice.random() < 0.25:
        example = with_other_names(example, language)
    if dice.random() < 0.6:
        example = each(example, as_typed)
    if language.script == "arabic" and dice.random() < 0.5:
        example = each(example, lambda text: text.translate(PERSIAN_DIGITS))
    case = dice.random()
    if case < 0.07:
        example = each(example, str.lower)
    elif case < 0.12:
        example = each(example, str.upper)
    elif case < 0.14:
        example = each(example, str.title)
    elif case < 0.2 and not is_real:
        example = [Piece(p.text.upper(), p.kinds) if dice.random() < 0.4 else p for p in example]

    def misread(letter: str) -> str:
        return LOOK_ALIKES.get(letter, letter) if dice.random() < 0.06 else letter

    if dice.random() < (0.03 if is_real else 0.12):
        example = each(example, lambda text: "".join(map(misread, text)))

    def wrapped(text: str) -> str:
        return re.sub(" ", lambda _: "\n" if dice.random() < 0.09 else " ", text)

    return each(example, wrapped) if dice.random() < 0.15 else example
