import json
import re
from pathlib import Path

import pytest
from support.program import hushpage
from support.text import RULES, TINY_GLINER2, redact, scan

RECORD = "Mr. Oren Tal, 93 years old, SSN 536-90-4399, born 4 March 1931, seen 05/06/2024."


def policy(**content):
    Path("policy.json").write_text(json.dumps(content))
    return "--policy", "policy.json"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("default", "93 years old, SSN [NATIONAL_ID_1], born [BIRTH_DATE_1], seen 05/06/2024."),
        (
            "HIPAA",
            "[AGE_OVER_89_1] years old, SSN [NATIONAL_ID_1], born [BIRTH_DATE_1], seen XX/XX/2024.",
        ),
        ("us-court", "93 years old, SSN XXX-XX-4399, born X XXXXX 1931, seen 05/06/2024."),
    ],
)
def test_presets(name, expected):
    expected = "Mr. [PERSON_1], " + expected
    assert redact(RECORD, "--policy", name) == expected
    assert redact(expected, "--policy", name) == expected


def test_operators_per_type():
    text = "Mr. Oren Tal, a@example.com, +44 20 7946 0123, passport K4471920"
    options = (
        "--operator",
        "mask",
        "--operator",
        "email=remove,phone=keep",
        "--operator",
        "PASSPORT=placeholder",
    )
    assert redact(text, *options) == "Mr. XXXX XXX, , +44 20 7946 0123, passport [PASSPORT_1]"


def test_a_hash_depends_on_the_value_and_the_passphrase_alone(monkeypatch):
    def hashes(text, passphrase):
        monkeypatch.setenv("HUSHPAGE_PASSPHRASE", passphrase)
        return re.findall(r"\[EMAIL_h[0-9a-f]{16}]", redact(text, "--operator", "hash"))

    first, second, again = hashes("a@example.com b@example.com A@Example.com", "one")
    assert first == again != second
    assert hashes("b@example.com", "one") == [second] != hashes("b@example.com", "two")
    monkeypatch.delenv("HUSHPAGE_PASSPHRASE")
    assert redact("a@example.com", "--operator", "hash", code=4) == ""


def test_lists_and_patterns():
    options = policy(
        extends="us-court",
        always={"project": ["Blue Heron"]},
        never=["help@example.com", "Dr. Quill"],
        patterns=[
            {"type": "case file", "regex": r"Akte-ü(\d+)"},
            {"type": "badge", "regex": r"B\d{3}"},
        ],
        types={"badge": {"operator": "mask", "keep_last": 1}},
    )
    text = "BLUE-heron; help@example.com, me@example.com; Dr. Quill; Akte-ü77, B۱۲۳, 536-90-4399"
    assert redact(text, *options) == (
        "[PROJECT_1]; help@example.com, [EMAIL_1]; Dr. Quill; "
        "Akte-ü[CASE_FILE_1], XXX۳, XXX-XX-4399"
    )


def test_terms_are_not_parted_at_commas_and_need_a_letter():
    terms = "--term", "Heron, Blue", "--term", "wren"
    assert redact("HERON blue, a heron, a Wren.", *terms) == (
        "[PERSONAL_1], a heron, a [PERSONAL_2]."
    )
    Path("a.txt").write_text("?")
    for term, words in (("?", "no letter or digit"), ("a" * 5001, "5000 bytes")):
        assert words in hushpage("redact", "a.txt", "--term", term, code=2).stderr


def test_a_term_as_long_as_a_clause_is_found():
    words = 20 * [first + second for first in "bdfg" for second in "abcdefghijklmnopqrstuvwxyz"]
    options = policy(always=[" ".join(words)])
    assert redact(f"See {', '.join(words)} here.", *options) == "See [PERSONAL_1] here."


def test_labels_and_thresholds_reach_gliner2():
    text, detector = "the committee asked for a shorter report", ("--detector", TINY_GLINER2)
    options = policy(
        labels={"blood group": "such as A+"}, threshold=1, types={"blood_group": {"threshold": 0}}
    )
    assert scan(text, *options, detector=detector) == [("blood_group", text)]
    assert scan(text, "--threshold", 1, detector=detector) == []
    assert "need a GLiNER2" in hushpage("scan", "-", *RULES, "--labels", "drug", code=2).stderr


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ({"allways": []}, "the key allways is not one of"),
        ({"types": {"persn": "keep"}}, 'the type "persn" is not one of'),
        ({"types": {"person": "blur"}}, 'the operator "blur"'),
        ({"types": {"card": {"keep_last": 4}}}, "only with the operator mask"),
        ({"patterns": [{"type": "a", "regex": "(?<=a)b"}]}, "RE2 rejects"),
        ({"phone_regions": ["XX"]}, "unknown region"),
        ({"version": 2}, "needs a newer hushpage"),
    ],
)
def test_a_wrong_policy_is_refused_by_its_key(content, words):
    error = hushpage("redact", "-", *RULES, *policy(**content), code=2).stderr
    assert "policy.json" in error
    assert words in error


@pytest.mark.real_weights
def test_a_filing_keeps_its_numbered_headings_and_four_digits():
    text = "I. Background\n\nPlaintiff Maria Delgado (SSN 512-44-8291) sued.\n\nII. Damages\n"
    result = hushpage("redact", "-", "--policy", "us-court", stdin=text.encode()).stdout
    assert result == text.replace("512-44", "XXX-XX").replace("Maria Delgado", "[PERSON_1]")
