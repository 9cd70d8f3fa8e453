import json
import os
import pty
import re
import resource
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from support.pdfs import blank_pdf, plain_pdf
from support.program import QUICK, TINY, command, convert, hushpage, noise

FORMATS = ("--to", "md", "--to", "html", "--to", "json", "--to", "doctags", "--to", "text")


def names_in(folder):
    return sorted(path.name for path in Path(folder).iterdir())


def note(path, words="words"):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(f"<doctag><text>{words}</text></doctag>")
    return path


def test_a_single_result_is_printed_and_others_are_files():
    assert convert(note("a.dt")).stdout == "words"
    assert names_in(".") == ["a.dt"]
    assert convert(*FORMATS, "a.dt", "-o", "new/out").stdout == ""
    assert names_in("new/out") == ["a.doctags", "a.html", "a.json", "a.md", "a.txt"]
    convert("a.dt", note("b.dt", "more"))
    assert Path("b.md").read_text() == "more"


def test_standard_input_gives_what_a_file_gives():
    noise().save("a.png")
    piped = convert("-", *QUICK, "--raw", stdin=Path("a.png").read_bytes(), code=6)
    assert piped.stdout == convert("a.png", *QUICK, "--raw", "--to", "doctags", code=6).stdout != ""
    assert "truncated at the limit of 5 tokens" in piped.stderr


def test_the_prompt_reaches_the_model():
    noise().save("a.png")
    prompts = ("page", "table", "Convert table to OTSL.", "region:1,2,3,4")
    page, table, spelled, region = (
        convert("a.png", *QUICK, "--raw", "--prompt", p, code=6).stdout for p in prompts
    )
    assert table == spelled
    assert len({page, table, region}) == 3


def test_the_instruction_set_can_be_forced(monkeypatch):
    noise().save("a.png")
    expected = convert("a.png", *QUICK, code=6).stdout
    monkeypatch.setenv("HUSHPAGE_SIMD", "imaginary")
    weakest = convert("a.png", *QUICK, code=2).stderr.split()[-1]
    monkeypatch.setenv("HUSHPAGE_SIMD", weakest)
    assert convert("a.png", *QUICK, code=6).stdout == expected


@pytest.mark.parametrize(
    "arguments",
    [
        (),
        ("frobnicate",),
        ("convert",),
        ("convert", "a.dt", "--to", "docx"),
        ("convert", "a.dt", "--threads", "0"),
        ("convert", "a.dt", "--max-tokens", "-1"),
        ("convert", "a.dt", "a.dt", "--pages", "x"),
        ("convert", "a.dt", "--prompt", "tabel"),
        ("convert", "a.dt", "--overwrite", "--skip-existing"),
        ("convert", "a.dt", "-o", "a.dt"),
    ],
)
def test_wrong_usage(arguments):
    note("a.dt")
    run = hushpage(*arguments, code=2)
    assert run.stdout == ""
    assert "hushpage" in run.stderr


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "No such file"), (b"", "it is empty"), (b"PK\3\4", "cut short")]
)
def test_unreadable_input_names_the_file_and_the_cause(content, cause):
    if content is not None:
        Path("my file.pdf").write_bytes(content)
    message = convert("my file.pdf", code=3).stderr
    assert '"my file.pdf"' in message
    assert cause in message


def test_an_existing_result_is_refused_kept_or_replaced():
    note("a.dt")
    Path("a.md").write_text("earlier")
    assert "--overwrite" in convert("a.dt", "-o", ".", *FORMATS, code=2).stderr
    assert names_in(".") == ["a.dt", "a.md"]
    convert("a.dt", "--to", "md", "--to", "text", "--skip-existing")
    assert (Path("a.md").read_text(), Path("a.txt").read_text()) == ("earlier", "words\n")
    convert("a.dt", "-o", ".", "--overwrite")
    assert Path("a.md").read_text() == "words"


def test_a_failure_leaves_the_earlier_result():
    Path("a.pdf").write_text("%PDF-broken")
    Path("a.md").write_text("earlier")
    convert("a.pdf", "-o", ".", "--overwrite", code=3)
    assert Path("a.md").read_text() == "earlier"


def test_a_full_disk_leaves_the_earlier_result():
    note("a.dt", "word " * 1000)
    Path("a.md").write_text("earlier")

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    run = convert("a.dt", "-o", ".", "--overwrite", code=1, preexec_fn=limit_file_size)
    assert 'cannot write "./a.md"' in run.stderr
    assert (names_in("."), Path("a.md").read_text()) == (["a.dt", "a.md"], "earlier")
    with Path("/dev/full").open("w") as full:
        assert subprocess.run(command("convert", "a.dt"), stdout=full).returncode == 1


def test_an_input_is_never_replaced():
    content = Path(note("a.doctags")).read_text()
    assert (
        "it is an input"
        in convert("a.doctags", "--to", "doctags", "-o", ".", "--overwrite", code=2).stderr
    )
    Path("a.md").symlink_to("a.doctags")
    convert("a.doctags", "-o", ".", "--overwrite", code=2)
    assert Path("a.doctags").read_text() == content


def test_one_bad_file_does_not_stop_a_folder():
    for name in ("in/a.dt", "in/z.dt", "in/.hidden", "in/sub/b.dt"):
        note(name)
    Path("in/m.pdf").write_text("junk")
    os.mkfifo("in/pipe")
    log = convert("in", "-o", "out", code=6).stderr
    assert 'cannot convert "in/m.pdf"' in log
    assert (names_in("out"), names_in("out/sub")) == (["a.md", "sub", "z.md"], ["b.md"])


def test_inputs_of_one_stem_do_not_share_a_result():
    convert(note("a.dt", "one"), note("a.tags", "two"), "./a.dt", "-o", "out")
    assert [Path("out", name).read_text() for name in ("a.dt.md", "a.tags.md")] == ["one", "two"]
    assert "would both be" in convert("a.dt", note("other/a.dt"), "-o", "out2", code=2).stderr


def test_a_folder_converted_into_itself_resumes():
    Path("in").mkdir()
    blank_pdf("in/a.pdf")
    arguments = ("in", "-o", "in", *FORMATS, "--reader", TINY, "--skip-existing")
    convert(*arguments)
    blank_pdf("in/b.pdf")
    assert 'skipped "in/a.pdf"' in convert(*arguments).stderr
    assert len(names_in("in")) == 12


def test_a_long_job_shows_pages_done_and_time_left():
    path = plain_pdf("a.pdf", 3)
    assert re.search(
        r"a.pdf: 1/3 pages done, about \d+ s left", convert(path, *QUICK, code=6).stderr
    )
    assert "pages done" not in convert(path, *QUICK, "--quiet", code=6).stderr


def test_a_terminal_gets_one_line_that_is_cleared():
    ours, theirs = pty.openpty()
    subprocess.run(
        command("convert", plain_pdf("a.pdf"), *QUICK), stderr=theirs, stdout=subprocess.DEVNULL
    )
    shown = os.read(ours, 65536).decode()
    assert shown.startswith("\r\x1b[Ka.pdf: 0/1 pages done | vision 1/")
    assert "\r\x1b[Khushpage: " in shown


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_keeps_finished_pages_and_the_folder_resumes(stop):
    Path("in").mkdir()
    blank_pdf("in/a.pdf")
    plain_pdf("in/b.pdf", 2000)
    arguments = ("in", "-o", "out", "--to", "json", *QUICK, "--skip-existing")
    with subprocess.Popen(command("convert", *arguments), stderr=subprocess.PIPE, text=True) as job:
        next(line for line in job.stderr if "2/2000 pages done" in line)
        job.send_signal(stop)
        log = job.stderr.read()
    assert job.returncode == 130
    assert names_in("out") == ["a.json", "b.partial.json"]
    kept = len(json.loads(Path("out/b.partial.json").read_text())["pages"])
    assert kept >= 2
    assert f"--pages {kept + 1}-2000" in log

    plain_pdf("in/b.pdf", 3)
    assert 'skipped "in/a.pdf"' in convert(*arguments, code=6).stderr
    assert len(json.loads(Path("out/b.json").read_text())["pages"]) == 3


def edit_json(path, change):
    content = json.loads(path.read_text())
    change(content)
    path.write_text(json.dumps(content))


def poison(path):
    content = path.read_bytes()
    path.write_bytes(content[:-20_000] + b"\xff" * 20_000)


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        ("model.safetensors", lambda path: os.truncate(path, 100_000), "truncated"),
        ("model.safetensors", Path.unlink, "model.safetensors: No such file"),
        ("model.safetensors", poison, "not finite"),
        ("tokenizer.json", lambda path: os.truncate(path, 100), "tokenizer.json: it is damaged"),
        (
            "config.json",
            lambda path: edit_json(path, lambda c: c.update(model_type="bert")),
            "only idefics3",
        ),
        (
            "config.json",
            lambda path: edit_json(path, lambda c: c["text_config"].update(hidden_size=60)),
            "configuration asks for",
        ),
        (
            "config.json",
            lambda path: edit_json(path, lambda c: c["text_config"].update(num_hidden_layers=4)),
            "layers.3",
        ),
        (
            "config.json",
            lambda path: edit_json(path, lambda c: c.update(scale_factor=0)),
            "scale_factor",
        ),
    ],
)
def test_a_broken_checkpoint_is_exit_5(name, damage, cause, monkeypatch):
    shutil.copytree(TINY, "model")
    damage(Path("model", name))
    monkeypatch.setenv("HUSHPAGE_READER", "model")
    run = convert(plain_pdf("a.pdf"), plain_pdf("b.pdf"), "--max-tokens", 5, code=5)
    assert cause in run.stderr
    assert not Path("a.md").exists()


def test_an_unknown_reader_names_the_alternatives():
    assert "granite-docling" in convert(plain_pdf("a.pdf"), "--reader", "granit", code=5).stderr
