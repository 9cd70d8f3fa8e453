"""Drafting and batching change no result, and --fast changes little."""

import json
import re
from pathlib import Path

import pytest
from support.pages import PROSE, text_pdf
from support.program import ROOT, TINY, convert, hushpage, noise
from support.text import TINY_GLINER2, lines_of

QWEN = ROOT / "tests/data/tiny-qwen3.5"
SETTINGS = [(), ("--batch", 3), ("--batch", 1, "--threads", 1)]


def count_steps(run):
    events = [json.loads(line) for line in run.stderr.splitlines() if line.startswith("{")]
    return [event["stage"] for event in events].count("decode"), events[-1]["previous_steps"]


def test_pages_come_out_the_same_however_they_are_decoded():
    path = text_pdf("a.pdf", PROSE, PROSE[:1], [], PROSE, PROSE[1:])
    options = (path, "--reader", TINY, "--raw", "--max-tokens", 120, "--timings")
    plain = convert(*options, "--no-draft", "--batch", 1, code=6)
    assert len(set(plain.stdout.split("\n<page_break>\n"))) > 1
    runs = [convert(*options, *setting, code=6) for setting in SETTINGS]
    assert [run.stdout for run in runs] == [plain.stdout] * 3
    assert [count_steps(run)[0] for run in (plain, *runs)] == [5, 2, 2, 5]


@pytest.mark.parametrize("reader", [TINY, QWEN])
def test_images_are_read_together_around_a_bad_one(reader):
    Path("in").mkdir()
    for index in range(5):
        noise(300, 40, seed=index).save(f"in/{index}.png")
    Path("in/2.png").write_bytes(b"not an image")
    options = ("ocr", "in", "--reader", reader, "--max-tokens", 20, "--json", "--timings")
    plain = hushpage(*options, "--no-draft", "--batch", 1, code=6)
    together = hushpage(*options, "--batch", 8, code=6)
    assert len(plain.stdout.splitlines()) == 4
    assert together.stdout == plain.stdout
    assert together.stderr.count("in/2.png") == 1
    assert [count_steps(run)[0] for run in (plain, together)] == [4, 1]


@pytest.mark.parametrize("detector", [TINY_GLINER2, ROOT / "tests/data/tiny-bert"])
def test_packed_records_get_the_findings_that_they_get_alone(detector):
    texts = [*PROSE, "", "Write to Nuria Velt.", " ".join(PROSE * 30)]
    records = [json.dumps({"text": text}).encode() + b"\n" for text in texts]
    options = ("--field", "text", "--detector", detector, "--threshold", 0.1)
    # Files share what a run has found, as records do, but are never packed together.
    files = [Path(f"{number:02}.jsonl") for number in range(len(records))]
    for file, record in zip(files, records, strict=True):
        file.write_bytes(record)
    alone = [line["findings"] for line in lines_of("scan", *files, *options)]
    assert any(alone[:3])
    packed = lines_of("scan", "-", *options, stdin=b"".join(records))
    assert [line["findings"] for line in packed] == alone


def test_fast_moves_a_detectors_scores_a_little():
    options = ("extract", "-", "--detector", ROOT / "tests/data/tiny-bert")
    exact, fast = (
        [e["confidence"] for found in line["entities"].values() for e in found]
        for more in ((), ("--fast",))
        for line in lines_of(*options, *more, stdin=PROSE[0].encode())
    )
    assert fast != exact
    assert fast == pytest.approx(exact, abs=0.01)


@pytest.mark.real_weights
def test_the_sample_is_drafted_and_has_the_same_text_with_fast():
    golden = json.loads((ROOT / "tests/data/letter.json").read_text())
    run = convert(ROOT / "samples/letter.pdf", "--raw", "--fast", "--timings")
    ours, theirs = (re.split(r"<loc_(\d+)>", text) for text in (run.stdout, golden["text"]))
    assert ours[::2] == theirs[::2]
    # Eight bits can move an edge where the model nearly ties, and not alike on every processor.
    assert list(map(int, ours[1::2])) == pytest.approx(list(map(int, theirs[1::2])), abs=2)
    assert count_steps(run)[1] < len(golden["tokens"]) / 3
