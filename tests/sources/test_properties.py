"""What is found in plain text is found in every encoding and format, and the result parses."""

import ast
import csv
import html
import io
import json
import random
import re
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import parse_qs, quote, unquote, urlencode
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from support.marked import PLACEHOLDER
from support.program import hushpage
from support.text import RULES

COUNT = 120


def digits(rng, count):
    return "".join(rng.choices("123456789", k=count))


def word(rng):
    return "".join(rng.choice("bdgklmnrtvz") + rng.choice("aeiouéøü") for _ in range(4))


def card(rng):
    start = "4" + digits(rng, 14)
    total = sum(sum(divmod(int(d) * (2 - i % 2), 10)) for i, d in enumerate(start))
    return " ".join(re.findall("....", start + str(-total % 10)))


def sample(rng):
    """The words before a value, and the value. No two are alike, so none is found as a repeat."""
    return rng.choice(
        [
            ("Write to ", f"a_{digits(rng, 6)}.b@example.com"),
            ("Charge ", card(rng)),
            ("Ring ", f"+44 20 7946 0{digits(rng, 3)}"),
            ("Passport number: ", f"K{digits(rng, 7)}"),
            ("Date of birth: ", f"{rng.randint(1, 28)} March 19{digits(rng, 2)}"),
            ("Ask Mrs. ", f"{word(rng).title()} {word(rng).title()}"),
        ]
    )


def references(text, rng):
    return "".join(
        rng.choice([f"&#{ord(c)};", f"&#x{ord(c):x};"]) if rng.random() < 0.3 else html.escape(c)
        for c in text
    )


def from_markdown(text):
    return html.unescape(MarkdownIt().renderInline(text))


def from_html(page):
    texts = []
    parser = HTMLParser()
    parser.handle_data = texts.append
    parser.feed(page)
    return texts


def to_csv(texts):
    csv.writer(table := io.StringIO()).writerows(enumerate(texts))
    return table.getvalue()


# How to write a text, and how to read it.
ENCODINGS = {
    "json": (lambda t, _: json.dumps({"say": t}), lambda t: json.loads(t)["say"]),
    "repr": (lambda t, _: ascii({"say": t}), lambda t: ast.literal_eval(t)["say"]),
    "query": (
        lambda t, _: "/find?" + urlencode({"q": t, "page": 2}),
        lambda t: parse_qs(t.removeprefix("/find?"), strict_parsing=True)["q"][0],
    ),
    "percent": (lambda t, _: quote(t, safe=""), unquote),
    "element": (
        lambda t, rng: f"<say>{references(t, rng)}</say>",
        lambda t: ElementTree.fromstring(t).text,
    ),
    "attribute": (
        lambda t, rng: '<say it="{}"/>'.format(references(t, rng).replace("\n", "&#10;")),
        lambda t: ElementTree.fromstring(t).get("it"),
    ),
}

# How to write a list of texts, and how to read it.
FORMATS = {
    "a.txt": ("\n\n".join, lambda file: file.split("\n\n")),
    "a.md": ("\n\n".join, lambda file: file.split("\n\n")),
    "a.csv": (to_csv, lambda file: [row[1] for row in csv.reader(io.StringIO(file), strict=True)]),
    "a.json": (json.dumps, json.loads),
    "a.jsonl": (
        lambda texts: "\n".join(json.dumps({"say": text}) for text in texts),
        lambda file: [json.loads(line)["say"] for line in file.split("\n")],
    ),
    "a.xml": (
        lambda texts: "<all>" + "".join(f"<one>{html.escape(t)}</one>" for t in texts) + "</all>",
        lambda file: [one.text for one in ElementTree.fromstring(file)],
    ),
    "a.html": (lambda texts: "".join(f"<p>{html.escape(t)}</p>" for t in texts), from_html),
}


def redact_and_restore(name, texts, monkeypatch):
    monkeypatch.setenv("HUSHPAGE_PASSPHRASE", "a passphrase")
    write, read = FORMATS[name]
    file = Path(name)
    file.write_bytes(write(texts).encode())
    hushpage("redact", file, *RULES, "-o", ".", "--vault", "v")
    redacted = file.with_stem("a.redacted")
    assert hushpage("restore", redacted, "--vault", "v").stdout.encode() == file.read_bytes()
    return read(redacted.read_bytes().decode())


def shown(text):
    return PLACEHOLDER.sub("█", text)


@pytest.mark.parametrize("name", FORMATS)
def test_a_value_is_found_in_nested_encodings(name, monkeypatch):
    rng = random.Random(name)
    cases, texts = [], []
    for _ in range(COUNT):
        before, value = sample(rng)
        form = f'She said "é & <so>".\n{before}{{}}; thanks'
        text = form.format(value)
        encodings = rng.choices(list(ENCODINGS), k=rng.randint(0, 3))
        for encoding in encodings:
            text = ENCODINGS[encoding][0](text, rng)
        cases.append((encodings, form.format("█")))
        texts.append(text)
    results = redact_and_restore(name, texts, monkeypatch)
    for (encodings, expected), result in zip(cases, results, strict=True):
        text = result
        for encoding in reversed(encodings):
            text = ENCODINGS[encoding][1](text)
        assert shown(text) == expected, (encodings, result)


@pytest.mark.parametrize("name", FORMATS)
def test_a_value_is_found_when_wrapped_or_marked_or_in_a_cell(name, monkeypatch):
    rng = random.Random(name)
    expected, texts = [], []
    for _ in range(COUNT):
        before, value = sample(rng)
        mark = rng.choice(["¹", "²³", "[1]", "[^1]", "<sup>1</sup>", "*", "†", ""])
        if " " in value and rng.random() < 0.5:
            cut = rng.choice([space.start() for space in re.finditer(" ", value)])
            value = value[:cut] + rng.choice(["\n", " \n", "\n  "]) + value[cut + 1 :]
            form = f"{before}{{}}{mark}; thanks"
        else:
            form = rng.choice([f"{before}{{}}{mark}; thanks", f"| 1 | {before}{{}}{mark} | ok |"])
        texts.append(form.format(value))
        expected.append(form.format("█"))
    results = map(shown, redact_and_restore(name, texts, monkeypatch))
    assert not (wrong := [a for a, b in zip(results, expected, strict=True) if a != b]), wrong


def test_a_value_is_found_behind_markdown_escapes(monkeypatch):
    rng = random.Random(1)
    samples = [sample(rng) for _ in range(COUNT)]
    texts = [re.sub(r"([_.+:@])", r"\\\1", f"{before}{value}; thanks") for before, value in samples]
    results = redact_and_restore("a.md", texts, monkeypatch)
    assert [shown(from_markdown(text)) for text in results] == [f"{b}█; thanks" for b, _ in samples]


@pytest.mark.parametrize("name", ["a.html", "a.md"])
def test_inline_tags_split_no_value_and_all_stay(name, monkeypatch):
    monkeypatch.setitem(
        FORMATS, name, (lambda t: "<br>\n\n".join(t), lambda f: f.split("<br>\n\n"))
    )
    rng = random.Random(name)
    expected, texts = [], []
    for _ in range(COUNT):
        before, value = sample(rng)
        start, end = sorted(rng.sample(range(len(value) + 1), 2))
        tag = rng.choice(["b", "em", 'span dir="ltr"', 'a href="#"'])
        tags = f"<{tag}>", f"</{tag.split()[0]}>"
        texts.append(
            f"{before}{value[:start]}{tags[0]}{value[start:end]}{tags[1]}{value[end:]}; ok"
        )
        expected.append((list(tags), f"{before}█; ok"))
    results = redact_and_restore(name, texts, monkeypatch)
    assert [
        (
            re.findall("<.*?>", text),
            shown(" ".join("".join(from_html(text)).split())).replace(" ;", ";"),
        )
        for text in results
    ] == expected
