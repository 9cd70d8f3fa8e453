"""Presidio has no client. Its anonymizer is the oracle."""

import copy
import json
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from presidio_anonymizer import AnonymizerEngine, DeanonymizeEngine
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
    reply = rules_server.post("/analyze", json={"text": [text, ""], "entities": ["URL", "NRP"]})
    assert (reply.json(), reply.headers["X-Hushpage-Unsupported"]) == ([[], []], "NRP")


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
        ("/analyze", {"text": "a", "entities": ["NRP"]}, "supportedentities"),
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


def test_what_was_encrypted_comes_back_as_from_presidio(rules_server):
    text = "Núria Velt and Oren Quill"
    spans = [
        {"entity_type": "PERSON", "start": 0, "end": 10, "score": 1},
        {"entity_type": "FRIEND", "start": 15, "end": 25, "score": 1},
    ]
    rules = {"PERSON": {"type": "encrypt", "key": KEY}, "FRIEND": {"type": "keep"}}
    hidden = reference({"text": text, "analyzer_results": spans, "anonymizers": rules})
    back = {"PERSON": {"type": "decrypt", "key": KEY}, "DEFAULT": {"type": "deanonymize_keep"}}
    request = {"text": hidden["text"], "anonymizer_results": hidden["items"], "deanonymizers": back}
    expected = DeanonymizeEngine().deanonymize(
        hidden["text"],
        AppEntitiesConvertor.deanonymize_entities_from_json(request),
        AppEntitiesConvertor.operators_config_from_json(copy.deepcopy(back)),
    )
    answer = rules_server.post("/deanonymize", json=request).json()
    assert (answer, answer["text"]) == (json.loads(expected.to_json()), text)
    back["PERSON"]["key"] = KEY[::-1]
    assert "does not decrypt" in rules_server.post("/deanonymize", json=request).json()["error"]


@pytest.mark.parametrize(
    ("before", "value", "name"),
    [
        ("", "536-90-4399", "US_SSN"),
        ("", "912-70-1234", "US_ITIN"),
        ("SSN: ", "536904399", "US_SSN"),
        ("", "AB 12 34 56 C", "UK_NINO"),
        ("", "943 476 5919", "UK_NHS"),
        ("", "86 095 742 719", "DE_TAX_ID"),
        ("", "12345678Z", "ES_NIF"),
        ("", "X-1234567-L", "ES_NIE"),
        ("", "RSSMRA85T10A562S", "IT_FISCAL_CODE"),
        ("", "2 55 08 14 168 025 38", "FR_NIR"),
        ("", "049-937089-9", "IR_NATIONAL_CODE"),
        ("National ID: ", "8801235111088", "ID"),
        ("", "00:1B:44:11:3A:B7", "MAC_ADDRESS"),
        ("", "1BoatSLRHtKNngkdXEeobR76b53LETtpyT", "CRYPTO"),
    ],
)
def test_a_number_is_named_for_its_form_and_country(rules_server, before, value, name):
    text = f"Noted. {before}{value} is hers."
    assert (name, value) in analyze(rules_server, text)
    assert analyze(rules_server, text, entities=[name]) == [(name, value)]
    if name not in ("US_SSN", "US_ITIN"):
        assert analyze(rules_server, text, entities=["US_SSN"]) == []


def test_only_the_entities_asked_for_compete(rules_server):
    call, number = "Call me on 943 476 5919", "943 476 5919"
    assert analyze(rules_server, call, entities=["PHONE_NUMBER"]) == [("PHONE_NUMBER", number)]
    url = "https://example.org/unsubscribe/a@example.com"
    for entities in (["EMAIL_ADDRESS"], ["EMAIL_ADDRESS", "URL"], []):
        found = analyze(rules_server, f"See {url} now", entities=entities)
        assert ("EMAIL_ADDRESS", "a@example.com") in found
        assert (("URL", url) in found) == (entities != ["EMAIL_ADDRESS"])


@pytest.mark.parametrize("odd", ["\0", "\ud83d", "\udc00\ud83d", "\\ud83d", "🙂", "\x1e\ufeff"])
def test_any_json_string_is_read(rules_server, odd):
    text = f"{odd} a@example.com {odd}"
    (span,) = rules_server.post("/analyze", content=json.dumps({"text": text})).json()
    assert text[span["start"] : span["end"]] == "a@example.com"
    request = json.dumps({"text": text, "analyzer_results": [span]})
    assert " <EMAIL_ADDRESS> " in rules_server.post("/anonymize", content=request).json()["text"]


def test_a_burst_waits_its_turn():
    with serving("--detector", "none", "--workers", 1, "--queue", 0, "-q") as server:
        texts = [
            f"user{i}@example.com" + " ." * (300_000 if i % 200 == 0 else 1) for i in range(900)
        ]
        requests = [server.build_request("POST", "/analyze", json={"text": one}) for one in texts]

        def status(request):
            with server.begin(request) as connection:
                return connection.recv(12)[9:]

        with ThreadPoolExecutor(len(requests)) as pool:
            assert set(pool.map(status, requests)) == {b"200"}


def test_a_policy_is_applied_or_refused(rules_server):
    text = "Case No. 1:24-cv-01234"
    assert analyze(rules_server, text) == [("ID", "1:24-cv-01234")]
    assert analyze(rules_server, text, policy="us-court") == []
    for route in ("/analyze", "/anonymize", "/api/redact", "/v1/convert/source"):
        for policy in ("absent", {}, {"always": ["Case"]}):
            reply = rules_server.post(route, json={"text": text, "policy": policy})
            assert (reply.status_code, "policy" in reply.text) == (400, True)
    files = {"files": ("a.txt", b"Case"), "policy": ("policy.json", b'{"always": ["Case"]}')}
    for route in ("/api/redact", "/api/scan", "/api/convert", "/v1/convert/file"):
        reply = rules_server.post(route, files=files)
        assert (reply.status_code, "policy" in reply.text) == (400, True)
