"""With OpenAI's client, and with docling's."""

import json

import openai
import pytest
from docling.utils.api_image_request import api_image_request_streaming
from support.docs import examples_of, run_python
from support.pages import picture_of
from support.program import ROOT, TINY, convert, noise
from support.server import LETTER, NOTE, chat, serving


def completions_of(server):
    return openai.OpenAI(
        base_url=f"{server.url}/v1", api_key="none", max_retries=0
    ).chat.completions


@pytest.mark.parametrize("reader", [TINY, ROOT / "tests/data/tiny-qwen3.5"])
def test_whole_and_streamed_answers_are_the_commands_raw_output(reader):
    noise(300, 90).save("a.png")
    options = ("--raw", "--reader", reader, "--max-tokens", 30, "--prompt", "Read it all.")
    run = convert("a.png", *options, code=None)
    reason = "stop" if run.returncode == 0 else "length"
    with serving("--reader", reader) as server:
        request = chat("a.png", "Read it all.", max_tokens=30, temperature=0)
        (choice,) = completions_of(server).create(**request).choices
        assert (choice.message.content, choice.finish_reason) == (run.stdout, reason)
        chunks = [one.choices[0] for one in completions_of(server).create(**request, stream=True)]
    assert "".join(chunk.delta.content or "" for chunk in chunks) == run.stdout
    assert len(chunks) > 5
    assert [chunk.finish_reason for chunk in chunks] == [None] * (len(chunks) - 1) + [reason]


def test_a_later_turn_asks_about_the_same_image(server):
    noise().save("a.png")
    request = chat("a.png", max_tokens=9)
    request["messages"] += [
        {"role": "assistant", "content": "A page."},
        {"role": "user", "content": "Read it all."},
    ]
    later, alone = (
        completions_of(server).create(**one).choices[0].message.content
        for one in (request, chat("a.png", "Read it all.", max_tokens=9))
    )
    assert later == alone


def test_a_bad_request_is_an_error_of_the_client(server):
    completions = completions_of(server)
    with pytest.raises(openai.BadRequestError, match="needs an image"):
        completions.create(model="a", messages=[{"role": "user", "content": "Hello there"}])
    with pytest.raises(openai.UnprocessableEntityError, match="none that can be read"):
        completions.create(**chat(NOTE))
    with pytest.raises(openai.APIError, match="none that can be read"):
        list(completions.create(**chat(NOTE), stream=True))
    with pytest.raises(openai.BadRequestError, match="stop"):
        completions.create(**chat(LETTER), stop=["\n"])


def test_docling_sees_that_a_stream_failed(server):
    url = f"{server.url}/v1/chat/completions"
    assert api_image_request_streaming(noise(), "Read it.", url, max_tokens=9).error is None
    assert api_image_request_streaming(noise(), "unknown", url).error is not None


@pytest.mark.real_weights
def test_doclings_remote_pipeline_reads_with_the_real_model():
    page = picture_of(LETTER, dpi=144)
    page.crop((0, 0, page.width, page.width // 4)).save("photo.jpg", quality=95)
    (example,) = (code for code in examples_of("server.md", "python") if "VlmPipeline" in code)
    with serving("--reader", "granite-docling") as server:
        markdown = run_python(example.replace(":5001", f":{server.port}"))
    heading = json.loads(convert(LETTER, "--reader", "text", "--to", "json").stdout)["texts"][0]
    assert f"## {heading['text']}" in markdown  # Without its tag, it would be no heading.
