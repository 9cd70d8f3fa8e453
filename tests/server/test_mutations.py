"""Seeded changes to good requests. None may give an internal error."""

import json
import random

from support.program import noise
from support.server import NOTE, chat

ODD = [None, True, -1, 0, 2**63, 1e308, 0.5, "", "\0", "é" * 99, "data:;base64,=", [], [[]], {}]


def mutated(value, chance):
    if not isinstance(value, dict | list) or not value or chance.random() < 0.15:
        return chance.choice(ODD)
    copy = value.copy()
    key = chance.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
    copy[key] = mutated(copy[key], chance)
    return copy


def test_json_bodies(server):
    noise().save("a.png")
    span = {"entity_type": "A", "start": 1, "end": 4, "score": 1}
    mask = {"type": "mask", "masking_char": "*", "chars_to_mask": 2, "from_end": True}
    rules = {"A": mask, "DEFAULT": {"type": "encrypt", "key": "k" * 16}}
    spans = [span, span | {"entity_type": "B", "end": 6, "start": 2}]
    patterns = [{"regex": "b.", "score": 0.5}]
    own = {"supported_entity": "A", "patterns": patterns, "deny_list": ["de"], "context": ["a"]}
    prompt = {"text": "Ms Velt, a@b.de", "reversible": True, "operator": ["email=surrogate"]}
    masked = server.post("/api/redact", json=prompt).json()
    source = {"kind": "file", "base64_string": "SGk=", "filename": "a.txt"}
    options = {"to_formats": ["json"], "ocr_lang": ["en"], "document_timeout": 99}
    bodies = {
        "/api/redact": prompt | {"mapping": masked["mapping"]},
        "/api/restore": masked | {"strict": True},
        "/deanonymize": {
            "text": "Núria Velt",
            "anonymizer_results": [span],
            "deanonymizers": {"A": {"type": "decrypt", "key": "k" * 16}},
        },
        "/v1/convert/source": {"sources": [source], "options": options},
        "/v1/chunk/hybrid/source": {"sources": [source], "chunking_options": {"max_tokens": 9}},
        "/analyze": {
            "text": ["a@b.de"],
            "entities": ["URL", "A"],
            "allow_list": ["a"],
            "allow_list_match": "regex",
            "ad_hoc_recognizers": [own],
            "score_threshold": 0,
        },
        "/anonymize": {"text": "Núria Velt", "analyzer_results": spans, "anonymizers": rules},
        "/v1/chat/completions": chat("a.png", n=1, stop=["</doctag>"], max_completion_tokens=2),
    }
    chance, statuses = random.Random(1), set()
    for route, body in list(bodies.items()) * 150:
        content = json.dumps(mutated(body, chance))
        statuses.add(status := server.post(route, content=content).status_code)
        assert status < 500, content
    assert {200, 400} <= statuses


def test_forms(rules_server):
    fields = {
        "to": "md",
        "threshold": "0.5",
        "operator": "email=mask",
        "dpi": "99",
        "format": "text",
    }
    files = {"files": ("a.txt", NOTE.read_bytes())}
    request = rules_server.build_request("POST", "/api/redact", data=fields, files=files)
    headers = {"Content-Type": request.headers["Content-Type"]}
    chance, statuses = random.Random(1), set()
    for _ in range(400):
        content = bytearray(request.read())
        at = chance.randrange(len(content))
        content[at : at + chance.randrange(9)] = chance.randbytes(chance.randrange(3))
        reply = rules_server.post("/api/redact", content=bytes(content), headers=headers)
        statuses.add(reply.status_code)
        assert reply.status_code < 500, content
    assert {200, 400} <= statuses
