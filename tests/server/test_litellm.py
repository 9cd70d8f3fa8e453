"""LiteLLM's proxy, set up as docs/server.md says, between the openai client and a mock model."""

import os
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import openai
import pytest
from support.docs import examples_of, recipe_variables
from support.mock_model import mock_model
from support.program import ROOT
from support.server import serving, wait_until

PROXY = ROOT / "build/venv/litellm/bin/litellm"
KEY = "sk-only-for-this-test-0123456789"

pytestmark = pytest.mark.real_weights


def is_up(url):
    with suppress(httpx.TransportError):
        return httpx.get(f"{url}/health/liveliness", trust_env=False).is_success


@contextmanager
def proxy(guard, model_url):
    (config,) = examples_of("server.md", "yaml")
    Path("config.yaml").write_text(config)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    variables = recipe_variables("PRESIDIO", guard) | {
        "OPENAI_BASE_URL": model_url,
        "OPENAI_API_KEY": "none",
        "LITELLM_MASTER_KEY": KEY,
        # Or it would fetch its list of prices.
        "LITELLM_LOCAL_MODEL_COST_MAP": "True",
        "PATH": os.environ["PATH"],
        "HOME": str(Path.cwd()),
    }
    words = [PROXY, "--config", "config.yaml", "--host", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen(words, env=variables) as process:
        try:
            url = f"http://127.0.0.1:{port}"
            wait_until(lambda: process.poll() is not None or is_up(url), 300)
            yield openai.OpenAI(base_url=url, api_key=KEY, max_retries=0)
        finally:
            process.kill()


def planted(number):
    return ["Nuria Velt", f"guest{number}@example.org", f"+44 7700 900{number:03}"]


def message(number):
    name, address, phone = planted(number)
    return {"role": "user", "content": f"Tell {name} at {address} or {phone} about\0 the garden."}


def test_the_model_sees_no_value_and_the_client_gets_them_back():
    token = os.environ | {"HUSHPAGE_TOKEN": "sesame"}
    with (
        serving("-q", env=token) as server,
        mock_model() as model,
        proxy(server, model.url) as client,
    ):

        def ask(messages):
            chunks = client.chat.completions.create(model="gpt-4o", messages=messages, stream=True)
            return "".join(
                chunk.choices[0].delta.content or "" for chunk in chunks if chunk.choices
            )

        messages = [message(number) for number in range(100)]
        assert ask(messages) == f"You said: {messages[-1]['content']}"
        with ThreadPoolExecutor(100) as pool:
            answers = list(pool.map(lambda one: ask([one]), messages))
        assert answers == [f"You said: {one['content']}" for one in messages]
        assert (len(model.requests), model.seen.count("the garden")) == (101, 200)
        for value in ("Nuria", "Velt", "@example.org", "7700"):
            assert value not in model.seen

        server.process.terminate()
        server.process.wait()
        with pytest.raises(openai.APIError):
            ask(messages[:1])
        assert len(model.requests) == 101
