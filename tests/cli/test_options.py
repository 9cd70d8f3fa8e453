"""The one table of options, as the command line and the generated files have it."""

import json
from pathlib import Path

import pytest
from support.pages import text_pdf
from support.program import BIN, convert, hushpage
from support.text import RULES, redact

from tools.option_texts import fresh_texts


@pytest.fixture(scope="module")
def table():
    return json.loads(hushpage("options").stdout)


def test_the_generated_texts_are_fresh():
    for path, text in fresh_texts(BIN / "hushpage").items():
        assert path.read_text() == text, f"{path.name} is stale. Run `make options`."


def test_a_job_has_each_name_once(table):
    for jobs in table.values():
        for options in jobs.values():
            names = [name for option in options.values() for name in option["names"]]
            assert len(names) == len(set(names))


def test_only_the_terminals_own_options_are_the_command_lines_alone(table):
    own = {"quiet", "timings", "strict", "json", "pixel_values", "bucket"}
    for job, options in table["command_line"].items():
        assert set(options) - set(table["folders"][job]) <= own


def test_a_request_names_no_file_and_no_secret_of_the_server(table):
    for options in table["request"].values():
        assert not {option["kind"] for option in options.values()} & {"path", "secret"}


def test_doclings_and_presidios_spellings_work():
    path = text_pdf("a.pdf", ["One."], ["Two."], ["Three."])
    theirs = ("--vlm-model", "text", "--page-range", "2-3", "--num-threads", 1, "--to", "TEXT")
    assert convert(path, *theirs).stdout.split() == ["Two.", "Three."]
    assert redact("a wren", "--deny-list", "wren", "--score-threshold", 0.5) == "a [PERSONAL_1]"


@pytest.mark.parametrize("term", ["[blue, heron]", "--blue-heron", "blue=heron"])
def test_a_value_is_taken_as_it_is(term):
    assert redact("blue heron, or blue", "--term", term) == "[PERSONAL_1], or blue"


def test_an_empty_term_is_refused():
    assert "--term is empty" in hushpage("redact", "-", *RULES, "--term", "", code=2).stderr


def test_a_secrets_file_outranks_its_variable(monkeypatch):
    Path("secret").write_text("one\r\n")
    hashes = []
    for variable, flags in [("one", ()), ("two", ()), ("two", ("--passphrase-file", "secret"))]:
        monkeypatch.setenv("HUSHPAGE_PASSPHRASE", variable)
        hashes.append(redact("a@example.com", "--hash-placeholders", *flags))
    assert hashes[0].startswith("[EMAIL_h")
    assert hashes[0] == hashes[2] != hashes[1]
