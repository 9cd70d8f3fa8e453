"""--device and info. `make test-gpu` runs this file once more for each device."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
from support.program import BIN, QUICK, ROOT, convert, hushpage, noise

DATA = ROOT / "tests/data"
needs_gpu = pytest.mark.skipif(
    os.environ.get("HUSHPAGE_TEST_DEVICE") != "gpu", reason="it needs a device: run make test-gpu"
)


def changed(**variables):
    return {"env": os.environ | variables}


def verify(model, *options, code=0):
    arguments = ("--device", "gpu", "--receipt", "r.json", "--overwrite")
    hushpage("models", "verify", model, *arguments, *options, code=code)
    return json.loads(Path("r.json").read_text())


def test_info_names_the_instruction_set_and_the_libraries():
    text = hushpage("info").stdout
    assert re.search(r"^PDFium +/.*/lib/hushpage/libpdfium\.so$", text, re.M)
    assert re.search(r"^Tesseract +libtesseract", text, re.M)
    assert re.search(r"^GPU +\S", text, re.M)

    known = (
        hushpage("info", code=2, **changed(HUSHPAGE_SIMD="none")).stderr.split("has:")[1].split()
    )
    assert f"usable, {known[0]}\n" in text
    assert f"usable, {known[-1]}\n" in hushpage("info", **changed(HUSHPAGE_SIMD=known[-1])).stdout
    assert re.search(
        r"^PDFium +not found: ", hushpage("info", **changed(HUSHPAGE_PDFIUM="/absent")).stdout, re.M
    )


@pytest.mark.parametrize(
    "command",
    [
        ("convert", "page.png", *QUICK),
        ("ocr", "page.png", *QUICK),
        ("extract", "note.txt", "--detector", DATA / "tiny-bert"),
        ("scan", "note.txt", "--detector", DATA / "tiny-bert"),
        ("redact", "note.txt", "--detector", DATA / "tiny-bert"),
        ("scan", "page.png", "--detector", "none", *QUICK),
        ("models", "verify", DATA / "tiny-bert"),
    ],
    ids=lambda command: command[0],
)
def test_without_a_gpu_the_cpu_does_not_stand_in(command):
    noise().save("page.png")
    Path("note.txt").write_text("Maria Jensen")
    run = hushpage(*command, "--device", "gpu", code=2, **changed(HUSHPAGE_GPU="absent"))
    assert "GPU" in run.stderr and "--device cpu" in run.stderr
    assert run.stdout == ""


def test_an_unknown_device_is_refused():
    assert "auto, cpu, gpu" in convert("page.png", "--device", "tpu", code=2).stderr


@needs_gpu
def test_back_ends_come_only_from_our_own_folder():
    # The dynamic loader would stop at these, if it looked in the current folder.
    for decoy in ("libstdc++.so.6", "libvulkan.so.1", "libcuda.so.1"):
        Path(decoy).write_text("not a library")
    assert re.search(r"^ggml-\w+ +/.*/lib/hushpage/libggml-", hushpage("info").stdout, re.M)

    # A program with none of its own, in a folder that has them all, as ggml's loader would like.
    Path("copy/bin").mkdir(parents=True)
    Path("copy/lib/hushpage").mkdir(parents=True)
    for base in (BIN / "../lib/hushpage").glob("libggml-base.*"):
        shutil.copy(base, "copy/lib/hushpage")
    shutil.copy(BIN / "hushpage", "copy/bin")
    for library in (BIN / "../lib/hushpage").glob("libggml-*"):
        for folder in (".", "copy/bin"):
            Path(folder, library.name).symlink_to(library)
    elsewhere = changed(GGML_BACKEND_PATH=str(Path("libggml-cpu.so").absolute()))
    text = hushpage("info", executable="copy/bin/hushpage", **elsewhere).stdout
    assert "none found" in text and "not in hushpage's own folder" in text


@needs_gpu
@pytest.mark.parametrize("name", ["granite-docling", "qwen3.5", "gliner2", "deberta", "bert"])
def test_a_gpus_receipt_holds_its_distance_from_the_cpu(name):
    receipt = verify(DATA / f"tiny-{name}")
    assert (receipt["version"], receipt["verdict"]) == (1, "runs")
    assert receipt["program"]["device"] == "gpu"
    assert receipt["program"]["gpu"]["description"] in hushpage("info").stdout
    exact, fast, answers = (check["measured"] for check in receipt["checks"][-3:])
    assert exact.startswith("largest difference") and fast.startswith("largest difference")
    assert exact.split(",")[0] != fast.split(",")[0]
    assert re.match(r"([1-9]\d*) of \1 tokens agree|largest difference", answers)


@needs_gpu
def test_a_gpu_is_held_to_the_references_recording():
    folder = DATA / "tiny-deberta"
    assert verify(folder, "--against", folder / "recording.json")["verdict"] == "parity"


@needs_gpu
@pytest.mark.real_weights
def test_the_strip_gives_the_references_text(corpus):
    golden = json.loads((corpus / "goldens/strip.json").read_text())
    run = convert(corpus / "goldens/strip.png", "--raw", "--to", "doctags", "--device", "gpu")
    assert run.stdout == golden["text"]


@needs_gpu
@pytest.mark.real_weights
def test_a_real_detector_redacts_as_on_the_cpu():
    command = ("redact", ROOT / "samples/note.txt", "--device")
    redacted = hushpage(*command, "gpu").stdout
    assert "PERSON_1" in redacted
    assert redacted == hushpage(*command, "cpu").stdout
