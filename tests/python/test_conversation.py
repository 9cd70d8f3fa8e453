import asyncio
import json
import random

import hushpage
import openai
import pytest
from support.mock_model import mock_model
from support.text import TINY_GLINER2

PROMPT = "Write to Ms Nuria Velt at nuria@example.org"
TOOLS = [{"type": "function", "function": {"name": "send_mail"}}]


def conversation(**options):
    return hushpage.Conversation(detector="none", **options)


@pytest.fixture
def model():
    with mock_model() as running:
        running.client = openai.OpenAI(base_url=running.url, api_key="none")
        yield running
        assert running.requests
        assert "velt" not in running.seen.lower() and "nuria" not in running.seen.lower()


def ask(model, chat, messages, **more):
    return model.client.chat.completions.create(model="mock", messages=chat.mask(messages), **more)


@pytest.mark.parametrize("operator", ["placeholder", "surrogate"])
def test_a_chat_with_tools_through_the_openai_client(model, operator):
    chat = conversation(operator=operator)
    messages = [{"role": "user", "name": "Nuria", "content": PROMPT}]
    reply = chat.restore(ask(model, chat, messages, tools=TOOLS)).choices[0].message
    (call,) = reply.tool_calls
    assert (call.function.name, json.loads(call.function.arguments)) == (
        "send_mail",
        {"said": PROMPT},
    )
    result = json.dumps({"sent_to": "nuria@example.org", "name": "Nuria Velt"})
    messages += [reply, {"role": "tool", "tool_call_id": call.id, "content": result}]
    answer = chat.restore(ask(model, chat, messages).choices[0].message.content)
    assert answer == f"You said: {result}"
    first, second = (request["messages"] for request in model.requests)
    assert (second[0], second[2]["tool_call_id"]) == (first[0], "call-1")
    assert messages[0]["content"] == PROMPT


@pytest.mark.parametrize("operator", ["placeholder", "surrogate"])
def test_streams_are_restored(model, operator):
    chat, messages = conversation(operator=operator), [{"role": "user", "content": PROMPT}]
    chunks = list(chat.restore_stream(ask(model, chat, messages, stream=True)))
    assert "".join(one.choices[0].delta.content or "" for one in chunks) == f"You said: {PROMPT}"
    assert chunks[-1].choices[0].finish_reason == "stop"
    chunks = chat.restore_stream(ask(model, chat, messages, stream=True, tools=TOOLS))
    calls = [call for chunk in chunks for call in chunk.choices[0].delta.tool_calls or []]
    assert json.loads("".join(call.function.arguments for call in calls)) == {"said": PROMPT}

    async def streamed():
        async with openai.AsyncOpenAI(base_url=model.url, api_key="none") as client:
            create = client.chat.completions.create
            stream = await create(model="mock", messages=chat.mask(messages), stream=True)
            return [one.choices[0].delta.content async for one in chat.restore_async_stream(stream)]

    assert "".join(filter(None, asyncio.run(streamed()))) == f"You said: {PROMPT}"


def test_only_what_may_start_a_placeholder_is_held_back():
    chat = conversation()
    chat.mask(PROMPT)
    parts = ["Hello [", "PERSON_", "1], see [the", " note] or [Em", "ail 1]", ". <b>"]
    assert list(chat.restore_stream(parts)) == [
        "Hello ",
        "Nuria Velt, see [the",
        " note] or ",
        "nuria@example.org",
        ". <b>",
    ]


@pytest.mark.parametrize(
    "form",
    [
        *("[PERSON_1]", "[Person_1]", "[person_1]", "[PERSON 1]", "[PERSON-1]", "[PERSON1]"),
        *("<PERSON_1>", "&lt;PERSON_1&gt;", "{{PERSON_1}}", "【PERSON_1】", r"\[PERSON\_1\]"),
        *("PERSON_1", "Person_1", "[ PERSON_1 ]"),
    ],
)
def test_the_forms_that_models_write(form):
    chat = conversation(strict=True)
    chat.mask(PROMPT)
    assert chat.restore(f"To __{form}__.") == "To __Nuria Velt__."
    with pytest.raises(hushpage.InputError, match=r"\[PERSON_2\]"):
        chat.restore(form.replace("1", "2"))


def test_what_only_looks_like_a_placeholder_stays():
    chat = conversation(strict=True)
    chat.mask(PROMPT)
    text = "Person 1, person_1, <person1>, SALESPERSON_1, PERSON_1_NAME, [Figure 1], [1], a[i]"
    assert chat.restore(text) == text


def test_an_answer_in_json_stays_json():
    chat = conversation()
    assert "[ADDRESS_1]" in chat.mask("Address: 12 Larch Road\nLeeds LS1 4AB\n\nBye")
    assert "Larch Road\nLeeds" in json.loads(chat.restore('{"to": "[ADDRESS_1]"}'))["to"]


def test_anthropics_parts_and_media():
    use = {"type": "tool_use", "id": "t1", "name": "mail", "input": {"id": "nuria@example.org"}}
    chat = conversation()
    (masked,) = chat.mask([{"role": "assistant", "content": [use]}])
    assert masked["content"] == [use | {"input": {"id": "[EMAIL_1]"}}]
    assert chat.restore(masked)["content"] == [use]
    picture = [{"role": "user", "content": [{"type": "image_url", "image_url": {"url": "data:,"}}]}]
    with pytest.raises(hushpage.UsageError, match="image_url"):
        chat.mask(picture)
    assert conversation(allow_media=True).mask(picture) == picture


def test_earlier_messages_are_not_searched_again():
    stages = []
    chat = hushpage.Conversation(
        detector=TINY_GLINER2, on_progress=lambda stage, *_: stages.append(stage)
    )
    messages = [{"role": "user", "content": PROMPT}]
    answer = chat.restore(f"I will: {chat.mask(messages)[0]['content']}")
    messages.append({"role": "assistant", "content": answer})
    assert stages.count("scan") == 1
    chat.mask([*messages, {"role": "user", "content": "Thank you."}])
    assert stages.count("scan") == 2


def test_a_mapping_continues_a_conversation():
    chat = conversation()
    chat.mask(PROMPT)
    later = hushpage.Conversation(json.loads(json.dumps(chat.mapping)), detector="none")
    assert later.mask("Mr Quill and Velt") == "Mr [PERSON_2] and [PERSON_1]"


PIECES = [
    *("Ms Nuria Velt", "Velt", "VELT, Nuria", "Dr N. Velt", "Mr Oren Quill", "Mrs Quill", "Oren"),
    *("Mr Seán O'Brien", "آقای رضا احمدی", "姓名：王小明", "Frau Müller", "nuria@example.org"),
    *("+44 20 7946 0123", "4111 1111 1111 1111", "(536-90-4399)", "192.0.2.1", "12 Larch Road"),
    *("4 March 2024", "03/04/2024", "[PERSON_99]", "<EMAIL_77>", "[", "]", "PERSON", "\\", '"'),
    *("{", "said that", "is at", "🙂", "\0", "https://example.org/?to=nuria%40example.org"),
]


NEW_MAPPING = {"format": "hushpage-mapping", "version": 1} | {
    key: {} for key in ("placeholders", "files", "stand_ins", "words")
}


def cut(text, chance):
    ends = sorted(chance.choices(range(len(text) + 1), k=chance.choice([1, 5, len(text)])))
    return [text[start:end] for start, end in zip([0, *ends], [*ends, len(text)], strict=True)]


@pytest.mark.filterwarnings("ignore::hushpage.IncompleteWarning")
@pytest.mark.parametrize("operator", ["placeholder", "surrogate,date=shift"])
def test_masked_texts_come_back_exactly_and_deltas_change_nothing(operator):
    chance = random.Random(21)
    for round_number in range(100):
        seeded = NEW_MAPPING | {"secret": str(round_number)}
        chat, masked = conversation(mapping=seeded, operator=operator), []
        for _ in range(3):
            pieces = chance.choices(PIECES, k=chance.randrange(1, 12))
            text = "".join(one + chance.choice([" ", " ", ", ", ". ", "\n", "/"]) for one in pieces)
            text = json.dumps({"note": text}) if chance.random() < 0.2 else text
            masked.append(chat.mask(text))
            assert chat.restore(masked[-1]) == text
        shuffled = "".join(chance.sample(cut("".join(masked), chance), 2))
        changed = [masked[0] + "!", masked[1][:-1], masked[2].title(), shuffled]
        for answer in masked + changed:
            assert "".join(chat.restore_stream(cut(answer, chance))) == chat.restore(answer)
