"""Faults that users of other redactors hit. Every person here is invented."""

from pathlib import Path

import pytest
from support.program import hushpage
from support.text import BERT, NER, RULES, lines_of, redact, scan

BY_RULES = {
    "I am Mr Sean O'Connor, sean@example.com.": "I am Mr [PERSON_1], [EMAIL_1].",
    "Am 5. März 2024.\nMme Élodie Lefèvre\n8 rue Victor Hugo, 69002 Lyon": "Am 5. März 2024.\nMme [PERSON_1]\n[ADDRESS_1]",
    "Passport K4471920. Again: K4471920.": "Passport [PASSPORT_1]. Again: [PASSPORT_1].",
    "Call 2025550147, thanks": "Call [PHONE_1], thanks",
    "a@example.com b@example.org": "[EMAIL_1] [EMAIL_2]",
    "card 2221000000000009": "card [CARD_1]",
    "Use 6205500000000000004 or 6205 5000 0000 0000 004.": "Use [CARD_1] or [CARD_1].",
    "(۴۱۱۱ ۱۱۱۱ ۱۱۱۱ ۱۱۱۱)": "([CARD_1])",
    "é 41\u200b11\u200d1111\u206011111111 é": "é [CARD_1] é",
    "Use 4111 1111\r\n1111 1111 or 411111111\n1111111.": "Use [CARD_1] or [CARD_1].",
    "+44 20 7946 0123, +33 (0)6 12 34 56 78.": "[PHONE_1], [PHONE_2].",
    "from 2001:0db8:85a3:0000:0000:8a2e:0370:7334.": "from [IP_ADDRESS_1].",
    "Write to\n14 Larkfield Road\nFlat 3\nLeeds LS6 2AB\nby Friday.": "Write to\n[ADDRESS_1]\nby Friday.",
    "Date of birth\t04/03/1980": "Date of birth\t[BIRTH_DATE_1]",
    "Date of birth      4 March 1980": "Date of birth      [BIRTH_DATE_1]",
    "Date of birth\n1980-03-04": "Date of birth\n[BIRTH_DATE_1]",
    "| **Date of birth** | 4.3.80 |\n| Hired | 5.5.10 |": "| **Date of birth** | [BIRTH_DATE_1] |\n| Hired | 5.5.10 |",
    "| Employee no. | Days |\n|---|---|\n| 4471 | 12 |\n| 4472 | 30 |": "| Employee no. | Days |\n|---|---|\n| [ID_NUMBER_1] | 12 |\n| [ID_NUMBER_2] | 30 |",
    "Days   Employee no.   Site\n12     4471           A\n       4472           B": "Days   Employee no.   Site\n12     [ID_NUMBER_1]           A\n       [ID_NUMBER_2]           B",
    "| Phone | Room |\n| +44 20 7946 0123 | 12 |": "| Phone | Room |\n| [PHONE_1] | 12 |",
    "Ms. Bethany Adeyemi signed.\nADEYEMI, Bethany; B. Adeyemi; Adeyemi's; Ade-\nyemi; bethany adeyemi.": "Ms. [PERSON_1] signed.\n[PERSON_1]; [PERSON_1]; [PERSON_1]'s; [PERSON_1]; [PERSON_1].",
    "Adeyemi - page 1\n\nText.\fAdeyemi - page 2\n\nName: Bethany Adeyemi": "[PERSON_1] - page 1\n\nText.\f[PERSON_1] - page 2\n\nName: [PERSON_1]",
    "Mr. Will Green will paint it green.": "Mr. [PERSON_1] will paint it green.",
    "Mr. Tunde Adeyemi and Ms. Bethany Adeyemi; Adeyemi.": "Mr. [PERSON_1] and Ms. [PERSON_2]; [PERSON_3].",
    "آقای علي كريمي آمد. سپس کریمی رفت.": "آقای [PERSON_1] آمد. سپس [PERSON_1] رفت.",
    "| Name | Days |\n| Nuria Velt (since 2019) | 4 |": "| Name | Days |\n| [PERSON_1] (since 2019) | 4 |",
    "sent \x1b[1;31m4111111111111111\x1b[0m": "sent \x1b[1;31m[CARD_1]\x1b[0m",
    "[PERSON_1] met Mr. Velt.": "[PERSON_1] met Mr. [PERSON_2].",
}

BY_DETECTOR = {
    "I am Tova. My full name is Tova Brandvik.": "I am [PERSON_1]. My full name is [PERSON_1].",
    "Ilan left. Ilan Morvay phoned. Ilan is back.": "[PERSON_1] left. [PERSON_1] phoned. [PERSON_1] is back.",
    "Hi 😀 this is Oren": "Hi 😀 this is [PERSON_1]",
    "Edda Quill signed. Edda Quill paid.": "[PERSON_1] signed. [PERSON_1] paid.",
    "Write to Nuria Velt at a@example.com": "Write to [PERSON_1] at [EMAIL_1]",
    "Bethany Adeyemi wrote. See ADEYEMI, Bethany, or ask adeyemi.": "[PERSON_1] wrote. See [PERSON_1], or ask [PERSON_1].",
    "She moved to 14 Larkfield Road, Flat 3, Leeds LS6 2AB last year.": "She moved to [ADDRESS_1] last year.",
    "| Nuria Velt | Edda Quill |": "| [PERSON_1] | [PERSON_2] |",
    "follow up with jorin achterberg in a month": "follow up with [PERSON_1] in a month",
}

UNTOUCHED = [
    "built at 1767225600",
    "Year  North  South  East\n2019  1204  3310  2210\n2020  415  620  1987\n2021 303 555 1212 880",
    "He has Parkinson's disease.",
    "See 28 U.S.C. § 1331 and Gideon v. Wainwright, 372 U.S. 335 (1963).",
    "The balance is $12,480.55, and 1 250 000,00 € is due.",
    "Invoice number 2024-001-5567, invoice INV-20417.",
    "The meeting was on 4 March 2024, and the next is on 05/06/2024.",
    "Northwind Freight Ltd ships to Rotterdam.",
]


@pytest.fixture(
    params=[RULES, pytest.param(NER, marks=pytest.mark.real_weights)], ids=["rules", "ner"]
)
def detector(request):
    return request.param


@pytest.mark.parametrize(("text", "expected"), BY_RULES.items())
def test_values_go_and_a_second_redaction_changes_nothing(text, expected, detector):
    assert redact(text, detector=detector) == expected
    assert redact(expected, detector=detector) == expected


@pytest.mark.real_weights
@pytest.mark.parametrize(("text", "expected"), BY_DETECTOR.items())
@pytest.mark.parametrize("model", [NER, BERT], ids=["default", "bert"])
def test_names_go_and_a_second_redaction_changes_nothing(text, expected, model):
    assert redact(text, detector=model) == expected
    assert redact(expected, detector=model) == expected


@pytest.mark.parametrize("text", UNTOUCHED)
def test_what_the_default_policy_keeps(text, detector):
    assert redact(text, detector=detector) == text


@pytest.mark.real_weights
def test_offsets_count_code_points():
    assert scan("Hi 😀 this is Oren", detector=NER) == [("person", "Oren")]


@pytest.mark.real_weights
@pytest.mark.parametrize(
    ("filler", "name"),
    [(3000, "Nuria Velt"), (505, "Nuria Velt"), (507, "Nuria Velt"), (9, "Nuria\n\fVelt")],
)
def test_a_name_is_found_far_in_and_across_a_window_or_a_page(filler, name):
    assert scan("word " * filler + f"Write to {name}.", detector=NER) == [("person", name)]


def test_one_person_has_one_placeholder_across_files():
    Path("a.txt").write_text("Quill paid. Mr. Oren Tal did not.")
    Path("b.txt").write_text("Mr. Oren Tal and Dr. Edda Quill signed.")
    hushpage("redact", "a.txt", "b.txt", *RULES)
    assert Path("a.redacted.txt").read_text() == "[PERSON_1] paid. Mr. [PERSON_2] did not."
    assert Path("b.redacted.txt").read_text() == "Mr. [PERSON_2] and Dr. [PERSON_1] signed."


@pytest.mark.real_weights
def test_restoring_gives_the_exact_original(monkeypatch):
    monkeypatch.setenv("HUSHPAGE_PASSPHRASE", "open sesame")
    text = "Jorin Achterberg signed. Later ACHTERBERG, Jorin paid, and Jorin left."
    redacted = redact(text, "--vault", "v", detector=NER)
    assert redacted == "[PERSON_1] signed. Later [PERSON_1] paid, and [PERSON_1] left."
    assert hushpage("restore", "-", "--vault", "v", stdin=redacted.encode()).stdout == text


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "mark"),
    [
        ("utf-8", ""),
        ("utf-8", "\ufeff"),
        ("utf-16-le", "\ufeff"),
        ("utf-16-be", "\ufeff"),
        ("utf-16-le", ""),
        ("cp1252", ""),
    ],
)
def test_encodings_and_line_ends_change_no_finding_and_no_other_byte(encoding, mark, ending):
    template = "Sehr geehrte Frau {},\nwir grüßen Sie „herzlich“ und schreiben für 5 € an {}.\n"
    template = template.replace("\n", ending)
    text = template.format("Jürgen-Öz", "a@example.com")
    Path("a.txt").write_bytes((mark + text).encode(encoding))
    hushpage("redact", "a.txt", *RULES, "-o", ".")
    expected = mark + template.format("[PERSON_1]", "[EMAIL_1]")
    assert Path("a.redacted.txt").read_bytes() == expected.encode(encoding)
    (line,) = lines_of("scan", "a.txt", *RULES)
    assert [text[f["start"] : f["end"]] for f in line["findings"]] == ["Jürgen-Öz", "a@example.com"]


def test_the_encoding_can_be_named():
    Path("a.txt").write_bytes("آقاي رضا".encode("cp1256"))
    hushpage("redact", "a.txt", *RULES, "-o", ".", "--encoding", "windows-1256")
    assert Path("a.redacted.txt").read_bytes() == "آقاي [PERSON_1]".encode("cp1256")
    assert (
        "is not UTF-8 text"
        in hushpage("scan", "a.txt", *RULES, "--encoding", "utf8", code=3).stderr
    )
    assert (
        "no encoding" in hushpage("scan", "a.txt", *RULES, "--encoding", "klingon", code=2).stderr
    )
