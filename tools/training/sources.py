"""The public sets that the detector learns from. Its model card credits each."""

import io
import re
import subprocess
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from tools.training import formats
from tools.training.examples import PERSON, Example, Kinds, Span, from_spans

PLACE = Kinds({"LOC"})
# The title of a work may be a name, or hold one.
ANY_NAME = Kinds({"O", "PER", "LOC", "ORG"})
MEANINGS = {
    PERSON: "PER PERS PERSON Person person PER.NAM PROP_PER politician writer scientist "
    "musicalartist NOMBRE_SUJETO_ASISTENCIA NOMBRE_PERSONAL_SANITARIO",
    PLACE: "LOC GPE Location location country LOC.NAM GPE.NAM PROP_GPE PROP_LOC location-stop "
    "TERRITORIO PAIS location-city",
    Kinds({"STREET"}): "CALLE",
    Kinds({"ORG"}): "ORG Org Organization organisation organization organization-company group "
    "corporation band university politicalparty POG ORG.NAM PROP_ORG HOSPITAL INSTITUCION "
    "CENTRO_SALUD",
    Kinds({"LOC", "ORG"}): "LocOrg",
    Kinds({"O", "LOC", "ORG"}): "FAC PROP_FAC location-street location-route event EVENT Event EVE "
    "election magazine",
    Kinds({"ID"}): "ID_SUJETO_ASISTENCIA ID_TITULACION_PERSONAL_SANITARIO ID_ASEGURAMIENTO "
    "ID_CONTACTO_ASISTENCIAL",
    ANY_NAME: "? MISC MIS misc WORK WORK_OF_ART creative-work book poem song album award theory "
    "PROP_VEH CORREO_ELECTRONICO",
}
KINDS = {label: kinds for kinds, labels in MEANINGS.items() for label in labels.split()}
# Most sets call a street a place, and label neither its number nor any identifier. Those types are
# left out of the loss wherever they could stand. Left out everywhere, they spread to plain words.
STREET_WORD = re.compile(
    r"(?i)\b(st|street|rd|road|ave|avenue|lane|drive|square|boulevard|rue|place|via|piazza|corso|rua"
    r"|avenida|praça|ул|улиц\w|проспект\w*|cadde\w*|soka[kğ]\w*|mahalle\w*|شارع|خیابان|کوچه|بلوار)\b"
    r"|(str|straße|strasse|gasse|weg|platz|allee|straat|gracht|plein|laan)\b|[路街道巷]$"
)
HOUSE_NUMBER = re.compile(r"\d+\w?[ ,]*$|^[ ,]*\d+\w?")
CODE = re.compile(r"\b(?!(1[3-9]|20)\d\d(?!\d))[A-Z]*\d{4}[A-Z\d/-]*\b")
# The sets disagree on whether a handle is a person, and rules find handles anyway.
HANDLE = re.compile(r"@ ?\w+")
# They also disagree on whether a title is part of the name.
TITLE = re.compile(
    r"(?:(?:Mrs?|Ms|Miss|Dr|Sir|Lady|Lord|Captain|Aunt|Uncle|Herr|Frau|M|Mme|[Tt]he)\b ?\.? )+"
)


@dataclass(frozen=True)
class Source:
    name: str  # It starts with its language.
    repository: str
    commit: str
    paths: tuple[str, ...]
    read: Callable[[formats.Files], Iterator[formats.Labelled]]
    # Its part of the training text, relative to the others'.
    share: float
    labels_all_types: bool = False


def in_corpus(name: str, share: float, *, labels_all_types: bool = False) -> Source:
    paths = (f"pii/train/{name}.jsonl",)
    return Source(name, "", "", paths, formats.json_lines, share, labels_all_types)


CORPUS = (
    in_corpus("en-tweets", 7),
    in_corpus("en-social", 4),
    in_corpus("en-wiki", 2),
    in_corpus("en-news", 1.2),
    in_corpus("de-news", 1.8),
    in_corpus("es-clinical", 6, labels_all_types=True),
    in_corpus("pt-news", 5),
    in_corpus("fa-social", 10),
    in_corpus("zh-wiki", 9),
)
EUROPEANA = ("EuropeanaNewspapers/ner-corpora", "6bf838d23112c255fd81431b1187ab30ef6c2d90")
PUBLIC = (
    Source(
        "en-fiction",
        "dbamman/litbank",
        "3e50db0ffc033d7ccbb94f4d88f6b99210328ed8",
        ("coref/brat",),
        formats.brat,
        2,
    ),
    Source(
        "en-topics",
        "zliucr/CrossNER",
        "2e7ba2a7798c961e3f29fbc51252c5a8d40224bf",
        tuple(f"ner_data/{topic}" for topic in ("literature", "music", "politics", "science")),
        formats.columns,
        2,
    ),
    Source(
        "de-traffic",
        "DFKI-NLP/MobIE",
        "bf164b5c5ff22d8cf5928b6eceaea9d823ad558f",
        ("v1_20210811/ner_conll03_formatted.zip",),
        formats.columns,
        1,
    ),
    Source("de-scans", *EUROPEANA, ("enp_DE.lft.bio/enp_DE.lft.bio",), formats.columns, 1),
    Source("nl-scans", *EUROPEANA, ("enp_NL.kb.bio/enp_NL.kb.bio",), formats.columns, 2),
    Source(
        "fr-news",
        "YoannDupont/WiNER-fr",
        "0fe35f0d687f27f230b550a09fed1d641a4b1601",
        ("2016", "2017", "2018"),
        formats.brat,
        3,
    ),
    Source(
        "it-fiction",
        "jerteh/It-Sr-NER",
        "51f030608c3e269d39787919cc99af58569178ba",
        ("corpus/monolingual/It-txt-NER",),
        formats.inline_tags,
        1.5,
    ),
    Source(
        "ru-news",
        "dialogue-evaluation/factRuEval-2016",
        "dfe96237fce79fde13b2021d1938587e4ea3042e",
        ("devset", "testset"),
        formats.fact_ru_eval,
        2.5,
    ),
    Source(
        "tr-wiki",
        "turkish-nlp-suite/Turkish-Wiki-NER-Dataset",
        "34b6e73268e29605b0d9f4914226853e7c325a61",
        ("Turkish-Wiki-NER-Dataset/train.conll",),
        formats.columns,
        2.5,
    ),
    Source(
        "ar-wiki",
        "LiyuanLucasLiu/ArabicNER",
        "d1fae34cff5ab35d2a6a4b6b5f134e1b40655da7",
        ("data/test.txt", "data/train.txt", "data/dev.txt"),
        formats.columns,
        3,
    ),
    Source(
        "zh-social",
        "hltcoe/golden-horse",
        "7a73c08e45ed94312af4ef2d97cc35a47d029e99",
        tuple(f"data/weiboNER_2nd_conll.{part}" for part in ("train", "dev", "test")),
        formats.characters,
        1.5,
    ),
)


def download(source: Source, folder: Path) -> formats.Files:
    clone = folder / source.repository.replace("/", "+")
    git = ["git", f"--git-dir={clone}"]
    has_commit = [*git, "cat-file", "-e", source.commit]
    if subprocess.run(has_commit, capture_output=True, check=False).returncode != 0:
        subprocess.run(["git", "init", "--quiet", "--bare", clone], check=True)
        address = f"https://github.com/{source.repository}"
        subprocess.run([*git, "fetch", "--quiet", "--depth=1", address, source.commit], check=True)
    packed = subprocess.check_output([*git, "archive", source.commit, *source.paths])
    files: dict[str, bytes] = {}
    with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
        for member in archive:
            if (stream := archive.extractfile(member)) is None:
                continue
            if member.name.endswith(".zip"):
                inner = zipfile.ZipFile(stream)
                files |= {name: inner.read(name) for name in inner.namelist()}
            else:
                files[member.name] = stream.read()
    return {name: data.decode().replace("\r\n", "\n") for name, data in sorted(files.items())}


def unlabelled_spans(text: str, known: list[Span]) -> Iterator[Span]:
    yield from ((*code.span(), Kinds({"O", "ID"})) for code in CODE.finditer(text))
    for start, end, kinds in known:
        if "LOC" in kinds and STREET_WORD.search(text[start:end]):
            yield start, end, kinds | {"STREET"}
            for first, beside in ((0, text[:start]), (end, text[end:])):
                for number in HOUSE_NUMBER.finditer(beside):
                    if first + number.end() == start or first + number.start() == end:
                        yield first + number.start(), first + number.end(), Kinds({"O", "STREET"})


def example_of(text: str, spans: list[formats.Span], source: Source) -> Example:
    handles = [(*match.span(), ANY_NAME) for match in HANDLE.finditer(text)]
    known = []
    for start, end, label in spans:
        if label in KINDS and not any(a < end and start < b for a, b, _ in handles):
            title = TITLE.match(text, start, end) if KINDS[label] == PERSON else None
            known.append((title.end() if title else start, end, KINDS[label]))
    unlabelled = [] if source.labels_all_types else list(unlabelled_spans(text, known))
    return from_spans(text, unlabelled + handles + known)


def load(source: Source, corpus: Path, downloads: Path) -> tuple[list[Example], list[Example]]:
    """The sentences to train on, and those to measure on: the last tenth of a downloaded set."""
    if source.repository:
        files = download(source, downloads)
    else:
        files = {path: (corpus / path).read_text() for path in source.paths}
    examples = [example_of(*each, source) for each in source.read(files) if each[0].strip()]
    cut = len(examples) * 9 // 10 if source.repository else len(examples)
    return examples[:cut], examples[cut:]
