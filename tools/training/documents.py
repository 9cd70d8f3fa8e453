"""Made-up forms, tables, letters and reports, from phrases/ and Faker's locales."""

import random
import re
import string
import tomllib
from collections.abc import Callable
from functools import cache
from pathlib import Path

from faker import Faker

from tools.training.examples import NOTHING, PERSON, TYPES, Example, Kinds, Piece, text_of

PHRASES = Path(__file__).with_name("phrases")
# People move, so a name in Latin letters may come from any of these.
NAME_LOCALES = """
cs_CZ da_DK de_DE en_GB en_IE en_IN en_KE en_NG en_NZ en_PK en_US es_ES et_EE fi_FI fr_FR ga_IE
hr_HR hu_HU id_ID ig_NG is_IS it_IT lt_LT lv_LV nl_NL no_NO pl_PL pt_BR ro_RO sk_SK sl_SI sq_AL
sv_SE sw tr_TR tr_TR tw_GH vi_VN yo_NG zu_ZA
"""
# A field's label and its value. Those listed twice are twice as common.
FIELDS = (
    *[("name_label", "PER"), ("id_label", "ID"), ("thing_label", "thing")] * 2,
    *[("reference_label", "reference")] * 2,
    ("name_label", "someone"),
    ("given_label", "PER.given"),
    ("family_label", "PER.family"),
    ("street_label", "address"),
    ("street_label", "STREET"),
    ("place_label", "LOC"),
    ("org_label", "ORG"),
    ("date_label", "date"),
    ("amount_label", "amount"),
    ("phone_label", "phone"),
)


@cache
def faker_of(locale: str) -> Faker:
    return Faker(locale)


class Language:
    """Writes in one language. `sentences` are real ones, which lend their words and names."""

    def __init__(self, code: str, sentences: list[Example], dice: random.Random) -> None:
        keys = tomllib.loads((PHRASES / "common.toml").read_text())
        keys |= tomllib.loads((PHRASES / f"{code}.toml").read_text())
        self.share: float = keys.pop("share")
        self.locales: list[str] = keys.pop("locales")
        self.script: str = keys.pop("script", "latin")
        self.phrases = {key: re.split(r"\n| \| ", text.strip()) for key, text in keys.items()}
        self.dice = dice
        self.sentences = [each for each in sentences if len(text_of(each)) < 200]
        pieces = [piece for sentence in sentences for piece in sentence]
        self.names = [piece.text for piece in pieces if piece.kinds == PERSON]
        plain = [p.text for p in pieces if p.kinds == NOTHING]
        words = [word for text in plain for word in re.findall(r"\b[^\W\d_]{4,14}\b", text)]
        # Only in German does a capital say nothing about a word that its labeller passed over.
        self.words = sorted({word for word in words if code == "de" or word == word.lower()})
        self.values: dict[str, Callable[[], str]] = {
            "first": lambda: self.name_part(0),
            "last": lambda: self.name_part(-1),
            "last_in_capitals": lambda: self.name_part(-1).upper(),
            "initial": lambda: self.name_part(0)[0],
            "patronymic": lambda: self.faker().middle_name(),
            "street": lambda: self.faker().street_address().replace("\n", ", "),
            "town": lambda: self.faker().city(),
            "postcode": lambda: self.faker().postcode(),
            "company": lambda: self.faker().company(),
            "job": lambda: self.faker().job(),
            "phone": lambda: self.faker().phone_number(),
            "email": lambda: faker_of("en_US").email(safe=False),
            "month": lambda: self.faker().month_name(),
            "day": lambda: f"{dice.randint(1, 28):0{dice.randint(1, 2)}}",
            "month_number": lambda: f"{dice.randint(1, 12):02}",
            "year": lambda: str(dice.randint(1930, 2030)),
            "words": self.heading_words,
            "word": lambda: dice.choice(self.words).lower(),
            "stem": lambda: dice.choice(self.words)[: dice.randint(3, 5)].capitalize(),
        }

    def faker(self) -> Faker:
        return faker_of(self.dice.choice(self.locales))

    def name_part(self, index: int) -> str:
        """A given name for 0, and a family name for -1."""
        roll = self.dice.random()
        if roll < 0.25 and self.script != "han":
            words = self.dice.choice(self.names).split()
            if len(words) > 1 and words[index].isalpha() and not words[index].islower():
                return words[index]
        is_foreign = roll > 0.65 and self.script == "latin"
        faker = faker_of(self.dice.choice(NAME_LOCALES.split())) if is_foreign else self.faker()
        return str(faker.last_name() if index else faker.first_name())

    def heading_words(self) -> str:
        words = " ".join(self.dice.sample(self.words, self.dice.choice((1, 1, 2, 2, 3))))
        return words.title() if self.dice.random() < 0.6 else words.capitalize()

    def form(self) -> str:
        colon = self.dice.choice(self.phrases["colon"])
        fields = self.dice.choices(FIELDS, k=self.dice.randint(1, 7))
        between = self.dice.choice((r"\n", r"\n", r"\n", r"\t", " ", ", "))
        return between.join(f"{{{label}}}{colon}{{{value}}}" for label, value in fields)

    def table(self) -> str:
        fields = self.dice.sample(FIELDS, self.dice.randint(2, 5))
        between = self.dice.choice((r"\t", r"\t", r"\t", r"\t", ",", " "))
        head, row = (between.join(f"{{{field[side]}}}" for field in fields) for side in (0, 1))
        return r"\n".join([head] + [row] * self.dice.randint(1, 4))

    def literal(self, text: str) -> str:
        if "#" in text:
            text = re.sub(r"\?", lambda _: self.dice.choice(string.ascii_uppercase), text)
            text = re.sub("#", lambda _: self.dice.choice(string.digits), text)
        return text.replace(r"\n", "\n").replace(r"\t", "\t").replace("␣", " ")

    def write(self, key: str) -> Example:
        if key == "sentence":
            return self.dice.choice(self.sentences)
        if key in self.values:
            return [Piece(self.values[key](), NOTHING | PERSON if key == "email" else NOTHING)]
        layouts = {"form": self.form, "table": self.table}
        template = layouts[key]() if key in layouts else self.dice.choice(self.phrases[key])
        pieces: Example = []
        for index, part in enumerate(re.split(r"\{(.+?)\}", template)):
            pieces += self.write(part) if index % 2 else [Piece(self.literal(part), NOTHING)]
        kind = key.partition(".")[0]
        return [Piece(text_of(pieces), Kinds({kind}))] if kind in TYPES else pieces
