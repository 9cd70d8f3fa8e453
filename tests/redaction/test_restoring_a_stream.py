import json
import os
import subprocess

import pytest
from support.program import command, hushpage

VAULT = ("--vault", "names.vault")


@pytest.fixture(autouse=True)
def masked(monkeypatch):
    monkeypatch.setenv("HUSHPAGE_PASSPHRASE", "a long passphrase")
    return redact("Ms Velt wrote. Ms Núria Velt is at a@example.com.")


def redact(text):
    return hushpage("redact", "-", "--detector", "none", *VAULT, stdin=text.encode()).stdout


@pytest.fixture
def pipe():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen(command("restore", "-", *VAULT), **pipes) as process:
        yield process
        assert (process.communicate()[0], process.returncode) == (b"", 0)


def exchange(process, part):
    process.stdin.write(part)
    return os.read(process.stdout.fileno(), 1000).decode()


def test_an_answer_is_printed_as_it_comes(pipe):
    assert exchange(pipe, b"Dear [Per") == "Dear "
    assert exchange(pipe, b"son 1], caf\xc3") == "Núria Velt, caf"
    assert redact("Mr Oren Quill") == "Mr [PERSON_2]"
    assert exchange(pipe, b"\xa9 with <PERSON_2>.") == "é with Oren Quill."


def test_an_unchanged_result_still_comes_back_exactly(pipe, masked):
    assert exchange(pipe, masked[:20].encode()) == "Ms "
    pipe.stdin.write(masked[20:].encode())
    pipe.stdin.close()
    assert pipe.stdout.read().decode() == "Velt wrote. Ms Núria Velt is at a@example.com."
    pipe.stdin = None


def test_json_and_other_encodings_are_still_read_as_such():
    answer = hushpage("restore", "-", *VAULT, stdin=b' [{"to": "\\u005bPERSON_1]"}]').stdout
    assert json.loads(answer) == [{"to": "Núria Velt"}]
    wide = "To [EMAIL_1]".encode("utf-16")
    done = subprocess.run(command("restore", "-", *VAULT), input=wide, capture_output=True)
    assert done.stdout.decode("utf-16") == "To a@example.com"


@pytest.mark.parametrize("source", [["-"], ["-", "--format", "md"]])
def test_unknown_placeholders_are_named_and_fail_when_strict(source):
    text = b"[PERSON_1], [Person 7] and PERSON_8"
    for options, code in (((), 0), (("--strict",), 8)):
        done = hushpage("restore", *source, *VAULT, *options, stdin=text, code=code)
        assert done.stdout == "Núria Velt, [Person 7] and PERSON_8"
        assert "[PERSON_7], [PERSON_8]" in done.stderr
