"""What a new user meets: help, mistakes, and a terminal or a pipe as the output."""

import re
import subprocess
from pathlib import Path

import pytest
from support.docs import command_names
from support.program import command, hushpage, noise
from support.text import RULES


@pytest.mark.parametrize("name", ["", *command_names()])
def test_help_opens_with_examples(name):
    text = hushpage("help", *name.split()).stdout
    assert text == hushpage(*name.split(), "--help").stdout == hushpage(*name.split(), "-h").stdout
    assert re.match(rf".+\n\nExamples:\n  hushpage {name}", text)
    assert max(map(len, text.splitlines())) < 100


def test_options_are_grouped():
    text = hushpage("redact", "a.pdf", "--help").stdout
    groups = dict(part.split(":\n", 1) for part in text.split("\n\n")[3:])
    assert "--term TEXT" in groups["What to find"]
    assert "--device auto|cpu|gpu" in groups["Speed"]
    assert all(len(re.findall(r"^  -", options, re.MULTILINE)) < 12 for options in groups.values())


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("redcat a.pdf", 'no command "redcat". Did you mean "redact"?'),
        ("CONV a.pdf", 'Did you mean "convert"?'),
        ("help scna", 'Did you mean "scan"?'),
        ("models pul", 'Did you mean "models pull"?'),
        ("models", "list, pull or verify"),
        ("frobnicate", 'no command "frobnicate". See'),
        ("redact a.pdf --treshold 1", 'Did you mean "--threshold"?'),
        ("redact a.pdf --skip_existing", 'Did you mean "--skip-existing"?'),
        ("redact a.pdf --passphrase=sesame", 'no option --passphrase. Did you mean "--passphrase-'),
        ("convert a.pdf --term x", "It is for: redact, scan."),
        ("convert a.pdf --to docx", "--to must be one of: chunks, doctags, html"),
        ("redact a.pdf --dpi 5", "--dpi must be a whole number from 72 to 600"),
        ("redact", 'needs a file. See "hushpage help redact"'),
        ("restore a.txt", "needs --vault"),
    ],
)
def test_a_mistake_gets_advice(line, advice):
    run = hushpage(*line.split(), code=2)
    assert advice in run.stderr
    assert (run.stdout, "sesame" in run.stderr) == ("", False)


@pytest.mark.parametrize("mark", "\x1b\x7f\x85\x9b\u061c\u200b\u200f\u2028\u202e\u2066\ufeff")
def test_a_name_cannot_drive_the_terminal(mark):
    assert '"a?b.txt"' in hushpage("scan", f"a{mark}b.txt", *RULES, code=3).stderr


def test_names_are_made_printable_in_results_too_and_keep_their_letters():
    names = ["a\u202eb.png", "نامه\u200cها.png"]
    for name in names:
        noise().save(name)
    for job in (("ocr",), ("redact", *RULES, "-o", "out")):
        run = hushpage(*job, *names, code=None)
        assert "a?b.png" in run.stdout
        assert names[1] in run.stdout
        assert "\u202e" not in run.stdout + run.stderr


def write_rows(count):
    rows = "".join(f"user{i}@example.com\n" for i in range(count))
    Path("rows.csv").write_text("email\n" + rows)


@pytest.mark.parametrize("count", [1, 10_000])
def test_a_full_disk_is_named(count):
    write_rows(count)
    with Path("/dev/full").open("w") as full:
        run = subprocess.run(
            command("redact", "rows.csv", *RULES), stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert run.returncode == 1
    assert "standard output: No space left on device" in run.stderr


def test_a_closed_pipe_ends_the_job_in_silence_and_leaves_no_lock(monkeypatch):
    monkeypatch.setenv("HUSHPAGE_PASSPHRASE", "a passphrase")
    write_rows(20_000)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command("redact", "rows.csv", *RULES, "--vault", "v"), **pipes) as job:
        assert job.stdout.readline() == b"email\n"
        job.stdout.close()
        assert (job.stderr.read(), job.wait()) == (b"", 141)
    assert {path.name for path in Path().iterdir()} == {"rows.csv", "v"}
    assert (
        hushpage("restore", "-", "--vault", "v", stdin=b"[EMAIL_1]").stdout == "user0@example.com"
    )
