"""How claims are ranked, what is found again, and who is who. Every person here is invented."""

import json
import re
from pathlib import Path

import pytest
from support.program import hushpage
from support.text import BERT, NER, RULES, redact


def without_numbers(text):
    return re.sub(r"_\d+]", "]", text)


@pytest.mark.real_weights
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Maria Lopez's tumor was removed.", "[PERSON]'s tumor was removed."),
        ("Why did Peter Novak act so late?", "Why did [PERSON] act so late?"),
        ("Per Olsen came with Ma Lin and Na Li.", "[PERSON] came with [PERSON] and [PERSON]."),
        ("Per Olsen paid per night.", "[PERSON] paid per night."),
        ("Nino Rossi and Vin Okafor left.", "[PERSON] and [PERSON] left."),
        ("Regards, Dougal Ashby", "Regards, [PERSON]"),
        ("Tom Ward left. The ward is full.", "[PERSON] left. The ward is full."),
    ],
)
def test_no_list_of_words_overrules_a_sure_detector(text, expected):
    assert without_numbers(redact(text, detector=NER)) == expected


@pytest.mark.real_weights
def test_a_set_phrase_does_not_overrule_a_longer_name():
    # The default detector itself takes this for the illness, as its card says.
    text = "%s's disease is mild."
    assert redact(text % "Helen Parkinson", detector=BERT) == text % "[PERSON_1]"


@pytest.mark.real_weights
def test_a_letter_and_a_department_are_no_names():
    record = '{"full_name": {"S": "%s"}}'
    assert redact(record % "Nuria Velt", detector=NER) == record % "[PERSON_1]"
    advice = "Legal (Mr %s) advised that we are likely to lose."
    assert redact(advice % "Achterberg", detector=NER) == advice % "[PERSON_1]"


def test_a_short_foreign_word_counts_only_in_its_language():
    vitals = "Vitals: BP 140/90, HR 72, RR 16. After rest the reading was good (BP 118/76)."
    assert redact(vitals) == vitals
    french = "Merci de nous envoyer votre dossier avant la fin du mois, à la BP 140, Lyon, France."
    assert "140" not in redact(french)


def test_a_term_always_goes():
    text = "Blue Heron starts. Write to a@example.com."
    kept = "[PERSONAL_1] starts. Write to a@example.com."
    assert redact(text, "--operator", "keep", "--term", "Blue Heron") == kept
    Path("policy.json").write_text(json.dumps({"never": ["Blue Heron", "a@example.com"]}))
    assert redact(text, "--policy", "policy.json", "--term", "Blue Heron") == kept


def test_a_term_is_restored_even_if_all_types_stay(monkeypatch):
    monkeypatch.setenv("HUSHPAGE_PASSPHRASE", "open sesame")
    redacted = redact("See BLUE heron.", "--operator=keep", "--term=Blue Heron", "--vault=v")
    restored = hushpage("restore", "-", "--vault=v", stdin=redacted.encode()).stdout
    assert restored == "See BLUE heron."


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("Tenant: Nuria Velt", "velt rang", "[PERSON] rang"),
        ("Tenant: Nuria Velt", "NuriaVelt2025.docx nvelt", "[PERSON]2025.docx nvelt"),
        ("Tenant: Helen Okafor", "hokafor, OkaforReport", "[PERSON], [PERSON]"),
        ("Tenant: Hope Quill", "Hope you are well. Ask Hope.", "Hope you are well. Ask [PERSON]."),
        (
            "Tenant: Ada Hall",
            "In the Village Hall, Hall spoke.",
            "In the Village Hall, [PERSON] spoke.",
        ),
        ("Tenant: Ada Hall", "Ask the Hall family.", "Ask the [PERSON] family."),
        ("Signature   Date", "Keep the date free.", None),
        ("Buy Vitamin D. Drops today", "Vitamin sales", None),
        ("name: status", "The status is open.", None),
        ("Employee no.: 4471", "It took 4471 hours.", None),
        ("Employee no.: 4471", "a,b\n4471,late\n", "a,b\n[ID_NUMBER],late\n"),
        ("Employee no.: 4471", "a,amount\nrent,4471\n", None),
    ],
)
def test_only_a_sure_value_goes_from_other_files(first, second, expected):
    name = "b.csv" if second.startswith("a,") else "b.txt"
    Path("a.txt").write_text(first)
    Path(name).write_text(second)
    hushpage("redact", "a.txt", name, *RULES)
    result = Path(name.replace(".", ".redacted.")).read_text()
    assert without_numbers(result) == (expected or second)


@pytest.mark.parametrize(
    ("text", "people"),
    [
        ("Name: Kim Lee\nName: Lee Kim\nName: LEE, Kim", [1, 2, 1]),
        ("Name: Maria Garcia\nName: Maria Garcia Lopez", [1, 2]),
        ("Name: John Smith\nName: John Smith Jr\nName: John Smith, Jr.", [1, 2, 2]),
        ("Mr Smith met Mrs Smith. Mr Smith left.", [1, 2, 1]),
        ("Mr Oren Tal met Mrs Tal. Mr Tal left.", [1, 2, 1]),
        ("To: Velt, Nuria; Quill, Oren; Li, Mei\nNuria and Mei", [1, 2, 3, 1, 3]),
        ("To: Nuria Velt, Oren Quill\nQuill", [1, 2, 2]),
        ("| Cc | Days |\n| VELT, Nuria; Quill, Oren; Li, Mei | 4 |", [1, 2, 3]),
        ("Mr Callum Reddy (CR) met Ms Bea Olawale (BO). BO and CR left.", [1, 1, 2, 2, 2, 1]),
        ("Ms Bea Olawale (BO, note taker) came. BO left.", [1, 1, 1]),
    ],
)
def test_different_people_never_share_a_placeholder(text, people):
    assert [int(number) for number in re.findall(r"\[PERSON_(\d+)]", redact(text))] == people


@pytest.mark.parametrize(
    "value",
    [
        "+225 07 08 09 10 11",
        "612 345 678",
        "00-1B-44-11-3A-B7",
        "192.168.001.010",
        "8600490000000000",
        "8200000000000001",
        "T22000129",
        "2 55 08 14 168 025 / 38",
        "536.90.4399",
        "ab123456c",
        "x1234567l",
        "1.234.567-L",
        "I<UTOD231458907<<<<<<<<<<<<<<<",
    ],
)
def test_identifiers_go_without_a_label(value):
    assert re.fullmatch(r"See \[[A-Z_]+_1]\.", redact(f"See {value}."))


def test_safe_harbor_and_court_identifiers():
    text = (
        "Discharged 3/18. Pt is a 94F with a fall. MR# 4829131. Her MBI is 1EG4-TE5-MK72. Encounter"
        " # 77120031. Rx# 6123457. Pacemaker serial number PJN482913H. GPS 45.5152, -122.6784."
    )
    assert not re.search(r"\d", without_numbers(redact(text, "--policy=hipaa")).replace("_89", ""))
    assert redact("The EIN is 12-3456789.", "--policy=us-court") == "The EIN is XX-XXX6789."


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "a.json",
            '{"first": "Marisol", "last": "Quill"}',
            '{"first": "[PERSON]", "last": "[PERSON]"}',
        ),
        ("a.json", '{"first": "Monday", "count": 3}', None),
        ("a.xml", '<birthTime value="19650412"/>', '<birthTime value="[BIRTH_DATE]"/>'),
        ("a.csv", "Field,Applicant 1,Applicant 2\nIncome,54000,61000\n", None),
        ("a.csv", "Patient,Ward\n4471920,B\n", "Patient,Ward\n[ID_NUMBER],B\n"),
        ("a.py", 'x = {"name": name, "port": 8080}', None),
    ],
)
def test_a_vague_label_needs_a_value_that_suits_it(name, text, expected):
    Path(name).write_text(text)
    assert without_numbers(hushpage("redact", name, *RULES).stdout) == (expected or text)


@pytest.mark.parametrize("term", ["--term", "--term="])
def test_a_missing_term_does_not_swallow_the_next_option(term):
    Path("a.txt").write_text("keep --strict here")
    assert "needs a value" in hushpage("redact", "a.txt", *RULES, term, "--strict", code=2).stderr


def test_a_mail_that_was_pasted_into_a_note_is_refused_if_it_is_encoded():
    mail = "MIME-Version: 1.0\nContent-Transfer-Encoding: base64\n\nTnVyaWEgVmVsdA==\n"
    Path("a.txt").write_text("Here is the mail:\n\n" + mail)
    assert "encoded mail" in hushpage("redact", "a.txt", *RULES, code=3).stderr
