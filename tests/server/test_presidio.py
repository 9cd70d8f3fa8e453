"""Presidio has no client. Its anonymizer is the oracle."""

import json
import random

import pytest
from presidio_anonymizer import AnonymizerEngine
from presidio_anonymizer.operators import AESCipher
from presidio_anonymizer.services.app_entities_convertor import AppEntitiesConvertor
from support.server import NOTE, serving
from support.text import NER

KEY = "sixteen byte key"
OPERATORS = [
    {"type": "replace"},
    {"type": "replace", "new_value": "«نام»"},
    {"type": "redact"},
    {"type": "keep"},
    {"type": "mask", "masking_char": "█", "chars_to_mask": 3, "from_end": True},
    {"type": "mask", "masking_char": "", "chars_to_mask": 99, "from_end": False},
    {"type": "hash", "salt": KEY},
    {"type": "hash", "salt": KEY, "hash_type": "sha512"},
]


def analyze(server, text, **more):
    reply = server.post("/analyze", json={"text": text, "language": "en", **more})
    assert reply.status_code == 200, reply.text
    return [(one["entity_type"], text[one["start"] : one["end"]]) for one in reply.json()]


def recognizer(regex, score=0.5, **more):
    patterns = [{"name": "p", "regex": regex, "score": score}]
    return {"supported_entity": "OWN", "patterns": patterns, **more}


def bringing(one, text="a"):
    return {"text": text, "language": "en", "ad_hoc_recognizers": [one]}


def reference(request):
    request = json.loads(json.dumps(request))
    result = AnonymizerEngine().anonymize(
        request["text"],
        AppEntitiesConvertor.analyzer_results_from_json(request["analyzer_results"]),
        AppEntitiesConvertor.operators_config_from_json(request.get("anonymizers")),
    )
    return json.loads(result.to_json())


@pytest.mark.real_weights
def test_the_example_of_its_documentation():
    with serving(*NER) as server:
        found = analyze(server, "John Smith drivers license is AC432223")
    assert found == [("PERSON", "John Smith"), ("US_DRIVER_LICENSE", "AC432223")]


def test_types_have_presidios_names(rules_server):
    found = analyze(rules_server, "🙂 " + NOTE.read_text())
    assert {
        ("PERSON", "Adeyemi"),
        ("DATE_TIME", "4 March 1980"),
        ("DATE_TIME", "1 June 2025"),
        ("US_PASSPORT", "K4471920"),
        ("EMAIL_ADDRESS", "nuria@example.org"),
        ("PHONE_NUMBER", "+44 20 7946 0123"),
        ("IBAN_CODE", "DE89 3704 0044 0532 0130 00"),
    } <= set(found)
    assert {name for name, _ in found} <= set(rules_server.get("/supportedentities").json())


def test_a_request_chooses_what_is_reported(rules_server):
    text = "Mail a@example.com or b@example.com; passport K4471920."
    assert analyze(rules_server, text, entities=["UK_PASSPORT"]) == [("UK_PASSPORT", "K4471920")]
    kept = analyze(rules_server, text, entities=["EMAIL_ADDRESS"], allow_list=["a@example.com"])
    assert kept == [("EMAIL_ADDRESS", "b@example.com")]
    assert analyze(rules_server, "Ask Mr. Velt.", score_threshold=0.99) == []
    reply = rules_server.post("/analyze", json={"text": [text, ""], "entities": ["URL", "CRYPTO"]})
    assert (reply.json(), reply.headers["X-Hushpage-Unsupported"]) == ([[], []], "CRYPTO")


def test_the_servers_policy_decides_what_can_be_asked_for(tmp_path):
    policy = {"types": {"email": "keep"}, "patterns": [{"type": "badge", "regex": r"B\d{5}"}]}
    (file := tmp_path / "policy.json").write_text(json.dumps(policy))
    with serving("--reader", "text", "--detector", "none", "--policy", file) as server:
        assert "BADGE" in server.get("/supportedentities").json()
        text = "B12345, a@example.com"
        assert analyze(server, text, entities=["BADGE"]) == [("BADGE", "B12345")]
        reply = server.post("/analyze", json={"text": text, "entities": ["BADGE", "EMAIL_ADDRESS"]})
        assert reply.headers["X-Hushpage-Unsupported"] == "EMAIL_ADDRESS"


# The results are those of presidio-analyzer 2.2.366. The first request is from its documentation.
ZIP = recognizer(r"(\b\d{5}(?:\-\d{4})?\b)", 0.01, context=["zip", "code"])
TITLES = {"supported_entity": "OWN", "deny_list": ["Mr", "Mr.", "a\\E+", ""]}
NESTED = [{"name": "p", "regex": regex, "score": 0.5} for regex in ("ab", "b", "bc")]


@pytest.mark.parametrize(
    ("own", "text", "more", "expected"),
    [
        (ZIP, "John Smith's zip code is 12345", {}, [("12345", 0.4)]),
        (ZIP, "🙂 12345-6789 or ۱۲۳۴۵", {}, [("12345-6789", 0.01), ("۱۲۳۴۵", 0.01)]),
        (ZIP, "It is 12345", {"context": ["Postcode"]}, [("12345", 0.4)]),
        (ZIP, "It is 12345", {"score_threshold": 0.01}, [("12345", 0.01)]),
        (ZIP, "It is 12345", {"score_threshold": 0.02}, []),
        (
            ZIP,
            "12345 54321",
            {"allow_list": ["^5"], "allow_list_match": "regex"},
            [("12345", 0.01)],
        ),
        (ZIP | {"supported_language": "de"}, "It is 12345", {}, []),
        (TITLES, "mr. X, Mrs Y, A\\E+ Z", {}, [("mr", 1), ("A\\E+", 1)]),
        (recognizer(r"(?<=no\. )k\d+"), "No. K12, k13", {}, [("K12", 0.5)]),
        (recognizer("k", global_regex_flags=8), "K k", {}, [("k", 0.5)]),
        (recognizer("", patterns=NESTED), "abc", {}, [("ab", 0.5), ("bc", 0.5)]),
    ],
)
def test_a_request_brings_its_own_recognizers(rules_server, own, text, more, expected):
    body = bringing(own, text) | {"entities": ["OWN", "URL"]} | more
    results = rules_server.post("/analyze", json=body).json()
    assert [(text[one["start"] : one["end"]], one["score"]) for one in results] == expected


@pytest.mark.parametrize(
    ("route", "body", "words"),
    [
        ("/analyze", {}, "text"),
        ("/analyze", {"text": "a", "entities": ["CRYPTO"]}, "supportedentities"),
        ("/analyze", {"text": "a", "entities": ["URL", "A" * 8000]}, "8000 bytes"),
        ("/analyze", bringing({"supported_entity": "A"}), "needs patterns or a deny_list"),
        ("/analyze", bringing(recognizer("(a")), "ad_hoc_recognizers.0.patterns.0.regex"),
        ("/analyze", bringing(recognizer("(a+)+b"), "a" * 64), "took too long"),
        ("/analyze", bringing(recognizer("."), "a" * 200_001), "200000 matches"),
        ("/anonymize", {"text": "a"}, "analyzer_results"),
        (
            "/anonymize",
            {
                "text": "a",
                "analyzer_results": [{"entity_type": "A", "start": 0, "end": 2, "score": 1}],
            },
            "within the text",
        ),
    ],
)
def test_what_cannot_be_done_is_refused(rules_server, route, body, words):
    reply = rules_server.post(route, json=body)
    assert (reply.status_code, words in reply.json()["error"]) == (400, True)


def test_anonymize_gives_presidios_answer_for_any_spans(rules_server):
    chance = random.Random(1)
    for _ in range(500):
        text = "".join(chance.choices("ab  é🙂", k=24))
        starts = chance.choices(range(23), k=chance.randrange(7))
        spans = [
            {
                "entity_type": chance.choice("AB"),
                "start": start,
                "end": min(start + chance.randint(1, 6), 24),
                "score": chance.choice([0.5, 0.8]),
            }
            for start in starts
        ]
        rules = {
            name: chance.choice(OPERATORS) for name in ("A", "DEFAULT") if chance.random() < 0.7
        }
        request = {"text": text, "analyzer_results": spans, "anonymizers": rules}
        assert rules_server.post("/anonymize", json=request).json() == reference(request), request


def test_presidio_decrypts_what_was_encrypted(rules_server):
    spans = [{"entity_type": "PERSON", "start": 0, "end": 10, "score": 1}]
    rules = {"PERSON": {"type": "encrypt", "key": KEY}}
    request = {"text": "Núria Velt", "analyzer_results": spans, "anonymizers": rules}
    secret = rules_server.post("/anonymize", json=request).json()["text"]
    assert AESCipher.decrypt(KEY.encode(), secret) == "Núria Velt"
