"""granite-docling itself. The first run downloads it; `make parity` runs all the goldens."""

import json
import shutil
from pathlib import Path

import pytest
from support.pdfs import blank_pdf
from support.program import ROOT, convert, hushpage

pytestmark = pytest.mark.real_weights


@pytest.fixture(scope="module")
def snapshot():
    return Path(hushpage("models", "pull").stdout.strip())


def test_the_pins_hold(snapshot):
    assert (
        "model.safetensors: hash matches"
        in hushpage("models", "verify", "--receipt", "r.json").stdout
    )
    assert str(snapshot) in hushpage("models", "list").stdout


@pytest.mark.parametrize("threads", [1, 2])
def test_the_strip_gives_the_references_text(corpus, threads):
    golden = json.loads((corpus / "goldens/strip.json").read_text())
    run = convert(corpus / "goldens/strip.png", "--raw", "--to", "doctags", "--threads", threads)
    assert run.stdout == golden["text"]


def test_the_sample_gives_the_references_text_in_every_format():
    golden = json.loads((ROOT / "tests/data/letter.json").read_text())
    convert(ROOT / "samples/letter.pdf", "--raw", "--to", "doctags", "--to", "md", "--to", "json")
    assert Path("letter.doctags").read_text() == golden["text"]
    assert "| Heating  |         85.00 |        92.50 |" in Path("letter.md").read_text()
    assert convert("letter.json").stdout == Path("letter.md").read_text()


def test_a_cached_file_that_changes_is_noticed(snapshot, monkeypatch):
    copy = Path("cache", snapshot.parents[1].name, "snapshots", "a" * 40)
    shutil.copytree(snapshot, copy, copy_function=lambda source, to: Path(to).symlink_to(source))
    (copy / "tokenizer.json").unlink()
    shutil.copy(snapshot / "tokenizer.json", copy)
    monkeypatch.setenv("HF_HUB_CACHE", "cache")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    convert(blank_pdf("a.pdf"), "--reader", "granite-docling")
    with (copy / "tokenizer.json").open("r+b") as file:
        file.seek(1)
        file.write(b" ")
    assert "missing or damaged" in convert("a.pdf", "--reader", "granite-docling", code=5).stderr
