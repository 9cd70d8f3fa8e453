"""/api/redact with JSON, and /api/restore."""

import pytest


def mask(server, text, **more):
    reply = server.post("/api/redact", json={"text": text, **more})
    assert reply.is_success, reply.text
    return reply.json()


def restore(server, text, mapping, **more):
    return server.post("/api/restore", json={"text": text, "mapping": mapping, **more})


def test_a_conversation_keeps_its_numbers(rules_server):
    prompt = "Ms Nuria Velt (a@example.com) wrote. Ms Velt is cross."
    first = mask(rules_server, prompt, reversible=True)
    assert first["text"] == "Ms [PERSON_1] ([EMAIL_1]) wrote. Ms [PERSON_1] is cross."
    second = mask(rules_server, "Mr Oren Quill met Velt.", mapping=first["mapping"])
    assert second["text"] == "Mr [PERSON_2] met [PERSON_1]."
    assert restore(rules_server, first["text"], second["mapping"]).json() == {"text": prompt}
    answer = restore(rules_server, "Dear [PERSON_1], from <PERSON_2>", second["mapping"]).json()
    assert answer == {"text": "Dear Nuria Velt, from Oren Quill"}


def test_a_surname_keeps_its_number_when_the_full_name_comes(rules_server):
    first = mask(rules_server, "Ms Velt wrote.", mapping={})
    assert (
        mask(rules_server, "Ms Nuria Velt.", mapping=first["mapping"])["text"] == "Ms [PERSON_1]."
    )


def test_a_placeholder_of_the_users_own_is_given_to_nobody(rules_server):
    first = mask(rules_server, "Fill in <PERSON_1> and [Person 2].", reversible=True)
    second = mask(rules_server, "Ask Mr Quill.", mapping=first["mapping"])
    assert second["text"] == "Ask Mr [PERSON_3]."
    answer = restore(rules_server, "<PERSON_1> [PERSON_3]", second["mapping"], strict=True)
    assert answer.json() == {"text": "<PERSON_1> Quill"}


def test_options_lists_and_json_texts(rules_server):
    texts = ["On 4 March 2024, a@example.com.", '{"phone": 2025550143, "to": "a@example.com"}']
    assert mask(rules_server, texts, policy="hipaa", operator={"email": "remove"}) == {
        "text": ["On X XXXXX 2024, .", '{"phone": "[PHONE_1]", "to": ""}']
    }


def test_unknown_placeholders_are_named_or_refused(rules_server):
    mapping = mask(rules_server, "Mr Quill", reversible=True)["mapping"]
    text = "[PERSON_1], [Person 7] and [BADGE_2]"
    assert restore(rules_server, text, mapping).json() == {
        "text": "Quill, [Person 7] and [BADGE_2]",
        "unknown": ["[BADGE_2]", "[PERSON_7]"],
    }
    refused = restore(rules_server, text, mapping, strict=True)
    assert (refused.status_code, "[PERSON_7]" in refused.json()["detail"]) == (422, True)


@pytest.mark.parametrize(
    ("route", "body", "words"),
    [
        ("/api/redact", {}, "text is missing"),
        ("/api/redact", {"text": "a", "reversable": True}, "no option"),
        ("/api/redact", {"text": "a", "vault": "v"}, "no option"),
        ("/api/redact", {"text": "a", "mapping": {"[PERSON_1]": "Velt"}}, "mapping"),
        ("/api/restore", {"text": "a"}, "mapping is missing"),
        (
            "/api/restore",
            {"text": "a", "mapping": {"format": "hushpage-mapping", "version": 2}},
            "newer hushpage",
        ),
    ],
)
def test_what_cannot_be_done_is_refused(rules_server, route, body, words):
    reply = rules_server.post(route, json=body)
    assert (reply.is_client_error, words in reply.json()["detail"]) == (True, True)
