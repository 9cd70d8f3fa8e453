import json
import shutil
from pathlib import Path

import pytest
from support.program import ROOT, TINY, hushpage
from support.text import RULES, TINY_GLINER2, lines_of, redact, scan

GLINER2 = ("--detector", TINY_GLINER2)


def extract(text, *options):
    (result,) = lines_of("extract", "-", *GLINER2, *options, stdin=text.encode())
    return result


def test_extract_prints_the_packages_result():
    golden = json.loads((TINY_GLINER2 / "goldens.json").read_text())["extractions"][-1]
    result = extract(golden["text"], "--labels", "person, email,bank account")["entities"]
    assert any(result.values())
    for (label, ours), (name, theirs) in zip(
        result.items(), golden["result"]["entities"].items(), strict=True
    ):
        assert (label, ours) == (name, [pytest.approx(entity, abs=2e-5) for entity in theirs])


def test_descriptions_thresholds_and_schemas_are_one_mechanism():
    Path("s.json").write_text('{"entities": {"a": {"description": "x, y", "threshold": 0}}}')
    described = extract("Nuria Velt signed", "--label", "a=x, y", "--threshold", 0)
    assert described == extract("Nuria Velt signed", "--schema", "s.json")
    assert described != extract("Nuria Velt signed", "--labels", "a", "--threshold", 0)
    Path("s.json").write_text('{"entities": 3}')
    assert (
        '"s.json": entities must be'
        in hushpage("extract", "-", *GLINER2, "--schema", "s.json", code=2).stderr
    )
    assert "needs --labels" in hushpage("extract", "-", *GLINER2, code=2).stderr


def test_extract_takes_the_field_of_each_record():
    Path("a.jsonl").write_text('{"text": "Nuria"}\n{"text": "Oren Tal"}')
    options = ("--labels", "a", "--threshold", 0)
    assert lines_of("extract", "a.jsonl", "--field", "text", *GLINER2, *options) == [
        extract(text, *options) for text in ("Nuria", "Oren Tal")
    ]


def test_a_token_classifier_has_its_own_labels():
    options = ("extract", "-", "--detector", ROOT / "tests/data/tiny-roberta")
    assert list(lines_of(*options, stdin=b"Nuria")[0]["entities"]) == ["PER", "LOC", "DATE"]
    assert list(lines_of(*options, "--labels", "loc", stdin=b"Nuria")[0]["entities"]) == ["LOC"]
    assert "only PER, LOC, DATE" in hushpage(*options, "--labels", "drug", code=2).stderr


def test_detectors_add_up():
    text = "the committee asked for a shorter report with clearer tables " * 3
    detectors = [("--detector", ROOT / f"tests/data/tiny-{name}") for name in ("bert", "deberta")]

    def covered(detector):
        (line,) = lines_of("scan", "-", *detector, "--threshold", 0.2, stdin=text.encode())
        return {i for f in line["findings"] for i in range(f["start"], f["end"])}

    first, second = map(covered, detectors)
    assert first != second
    assert covered(detectors[0] + detectors[1]) >= first | second


@pytest.mark.parametrize("name", ["redact", "scan", "extract"])
def test_a_detector_that_cannot_be_had_is_exit_5_with_the_option_to_use(name, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", "empty")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    run = hushpage(name, "-", stdin=b"a@example.com", code=5)
    assert f"--detector {'hushpage-pii' if name == 'extract' else 'none'}" in run.stderr
    assert run.stdout == ""
    monkeypatch.setenv("HUSHPAGE_DETECTOR", "none")
    assert scan("a@example.com", detector=()) == [("email", "a@example.com")]


def test_a_checkpoint_of_another_kind_is_refused():
    assert "model_type is idefics3" in hushpage("scan", "-", "--detector", TINY, code=5).stderr
    shutil.copytree(ROOT / "tests/data/tiny-bert", "old")
    Path("old/model.safetensors").rename("old/pytorch_model.bin")
    assert "pickle" in hushpage("scan", "-", "--detector", "old", code=5).stderr
    assert "ok" in hushpage("models", "verify", TINY_GLINER2, "--receipt", "r.json").stdout


def test_a_folder_goes_on_past_a_bad_file_and_harms_no_result():
    Path("a.txt").write_text("a@example.com")
    Path("b.json").write_text("{")
    assert "b.json" in hushpage("redact", ".", *RULES, code=6).stderr
    assert Path("a.redacted.txt").read_text() == "[EMAIL_1]"

    Path("b.json").write_text('"b@example.org"')
    Path("a.redacted.txt").write_text("mine")
    assert "already exists" in hushpage("redact", "a.txt", "-o", ".", *RULES, code=2).stderr
    assert "would now differ" in hushpage("redact", ".", *RULES, "--skip-existing", code=8).stderr
    assert Path("a.redacted.txt").read_text() == "mine"
    assert Path("b.redacted.json").read_text() == '"[EMAIL_2]"'
    hushpage("redact", ".", *RULES, "--overwrite")
    assert Path("a.redacted.txt").read_text() == "[EMAIL_1]"
    assert len(list(Path().iterdir())) == 4
    error = hushpage("redact", "a.txt", "a.redacted.txt", *RULES, "--overwrite", code=6).stderr
    assert "it is an input" in error


def test_scan_names_each_of_several_files():
    for name in ("a.txt", "b.txt"):
        Path(name).write_text("")
    assert lines_of("scan", "a.txt", "b.txt", *RULES) == [
        {"file": name, "findings": []} for name in ("a.txt", "b.txt")
    ]
    hushpage("scan", "a.txt", *RULES, "-o", "out")
    assert Path("out/a.findings.jsonl").read_text() == '{"findings": []}\n'


def test_a_flag_outranks_its_variable(monkeypatch):
    for name in ("READER", "DETECTOR"):
        monkeypatch.setenv(f"HUSHPAGE_{name}", "./absent")
    assert redact("Mail a@example.com") == "Mail [EMAIL_1]"
    hushpage("convert", ROOT / "samples/letter.pdf", "--reader", "text")
    assert hushpage("models", "pull", TINY_GLINER2).stdout.strip() == str(TINY_GLINER2)
    assert "absent" in hushpage("redact", "-", stdin=b"Text.", code=5).stderr
