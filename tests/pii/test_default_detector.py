"""With no option. Every person here is invented."""

from pathlib import Path

import pytest
from support.program import hushpage
from support.text import redact, scan

pytestmark = pytest.mark.real_weights

# Each is flagged, with exit 8, unless the detector claims its language.
SENTENCES = {
    "Gestern hat die Vermieterin mit {} über die Kaution gesprochen.": "Henrike Voßkamp",
    "Hier, la directrice a longuement parlé avec {} de son nouveau contrat.": "Maëlle Kerbrat",
    "Ayer la directora habló durante una hora con {} sobre su nuevo contrato.": "Itziar Olazábal",
    "Ieri la direttrice ha parlato a lungo con {} del suo nuovo contratto.": "Ottavia Brunelleschi",
    "Gisteren heeft de verhuurder lang met {} over de borg gesproken.": "Femke van Oostveen",
    "Ontem a diretora conversou longamente com {} sobre o novo contrato.": "Leonor Vasconcelos",
    "Вчера директор долго говорил с {} о новом договоре.": "Ильёй Верещагиным",
    "Dün müdür yeni sözleşme hakkında {} ile uzun süre konuştu.": "Nilüfer Karabulut",
    "تحدث المدير أمس مع {} عن العقد الجديد لمدة ساعة.": "سلمى الخطيب",
    "دیروز مدیر ساختمان با {} درباره قرارداد تازه صحبت کرد.": "نسرین فرهمند",
    "昨天经理和{}谈了很久新合同的事情。": "陈晓岚",
}


@pytest.mark.parametrize(("sentence", "name"), SENTENCES.items())
def test_a_name_goes_in_each_language(sentence, name):
    assert redact(sentence.format(name), detector=()) == sentence.format("[PERSON_1]")


def test_another_language_is_flagged():
    redact("Wczoraj dyrektor długo rozmawiał z nami o nowej umowie najmu.", detector=(), code=8)


def test_a_chinese_name_is_found_again_whole_and_not_by_its_characters():
    Path("a.txt").write_text(
        "昨天经理和王小明谈了很久新合同的事情。\n他明天去小区。\n附件：王小明合同"
    )
    assert hushpage("redact", "a.txt").stdout == (
        "昨天经理和[PERSON_1]谈了很久新合同的事情。\n他明天去小区。\n附件：[PERSON_1]合同"
    )


def test_a_name_is_found_wherever_a_window_ends():
    filler = "The rent is due on the first day of each month. "
    names = [f"{a} {b}" for a in ("Nuria", "Oren", "Edda") for b in ("Velt", "Quill", "Brandvik")]
    text = "".join(f"{filler * i}We wrote to {name} again. " for i, name in enumerate(names))
    assert scan(text, detector=()) == [("person", name) for name in names]


def test_a_policy_can_remove_places_and_organisations():
    text = "She left Rotterdam and joined Northwind Freight Ltd in the spring."
    options = ("--operator", "location=placeholder", "--operator", "organization=placeholder")
    assert redact(text, *options, detector=()) == (
        "She left [LOCATION_1] and joined [ORGANIZATION_1] in the spring."
    )


def test_a_rule_names_an_identifier_better_than_the_model():
    assert scan("Passport no. K4471920", detector=()) == [("passport", "K4471920")]


def test_a_court_keeps_the_number_of_its_case():
    text = "Case No. 1:24-cv-04471\n"
    assert redact(text, detector=()) == "Case No. [CASE_NUMBER_1]\n"
    assert redact(text, "--policy", "us-court", detector=()) == text


def test_further_labels_bring_gliner2_in(monkeypatch):
    if "not downloaded" not in next(
        row for row in hushpage("models", "list").stdout.splitlines() if "gliner2-pii" in row
    ):
        pytest.skip("GLiNER2-PII is in the cache, so nothing would show that it is sought")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    error = hushpage("scan", "-", "--labels", "diagnosis", code=5).stderr
    assert '"gliner2-pii"' in error
    assert "leave those out" in error


@pytest.mark.parametrize(
    "text",
    [
        "Rechnungsnummer: 2024-88317",
        "See Ashcroft v. Iqbal, 556 U.S. 662, 678 (2009).",
        "token = get_token(user)",
    ],
)
def test_what_a_rule_knows_to_be_harmless_stays(text):
    assert redact(text, detector=()) == text


def test_a_full_stop_parts_two_names():
    text = "I was at the hospital with Oskar. Nuria"
    assert redact(text, detector=()) == "I was at the hospital with [PERSON_1]. [PERSON_2]"


def test_a_given_name_that_is_also_a_word_goes_with_its_surname():
    text = "Her complaint was that Will Green shouted at her."
    assert redact(text, detector=()) == "Her complaint was that [PERSON_1] shouted at her."
