"""The published detectors. The first run downloads two, and never GLiNER2."""

import json

import pytest
from support.program import ROOT, hushpage
from support.text import BERT, lines_of

pytestmark = pytest.mark.real_weights


@pytest.mark.parametrize("golden", json.loads((ROOT / "tests/data/bert-base-NER.json").read_text()))
def test_bert_base_ner_gives_the_entities_of_transformers(golden):
    options = ("--aggregation", golden["aggregation"])
    (result,) = lines_of("extract", "-", *BERT, *options, stdin=golden["text"].encode())
    ours = [
        [label, e["start"], e["end"], e["confidence"]]
        for label, found in result["entities"].items()
        for e in found
    ]
    assert sorted(ours, key=lambda e: e[1]) == [
        pytest.approx(e, abs=2e-5) for e in golden["entities"]
    ]


def test_the_default_detector_gives_the_entities_of_peft():
    recording = ROOT / "tests/data/hushpage-pii.json"
    options = ("--against", recording, "--receipt", "receipt.json")
    assert "verdict: parity" in hushpage("models", "verify", "hushpage-pii", *options).stdout


def test_gliner2_pii_gives_its_published_outputs(corpus):
    (row,) = (row for row in hushpage("models", "list").stdout.splitlines() if "gliner2-pii" in row)
    if "not downloaded" in row:
        pytest.skip(
            "GLiNER2-PII's weights are absent; `hushpage models pull gliner2-pii` fetches them"
        )
    cases = json.loads((corpus / "pii/gliner2_pii_outputs.json").read_text())["cases"]
    for case in (case for case in cases if case["entities"] is not None):
        options = ("--labels", ",".join(case["labels"]), "--threshold", case["threshold"])
        (result,) = lines_of("extract", "-", *options, stdin=case["text"].encode())
        ours = {
            (label, e["start"], e["end"], e["text"]): e["confidence"]
            for label, found in result["entities"].items()
            for e in found
        }
        theirs = {
            (e["label"], e["start"], e["end"], e["text"]): e["score"] for e in case["entities"]
        }
        assert ours == pytest.approx(theirs, abs=2e-5), case["id"]


@pytest.mark.parametrize(
    ("cells", "kept"),
    [
        (
            [
                "Fresh Market",
                "Dairy Mart",
                "Fuel Depot",
                "Budget Tyres",
                "Value Foods",
                "Super Saver",
            ],
            6,
        ),
        (["Nuria Velt", "Oren Quill", "Edda Marsh", "Ilan Morvay", "Wren Halloway", "Mei Li"], 0),
    ],
)
def test_a_column_of_account_names_goes_only_if_they_are_people(cells, kept):
    rows = "".join(f"{cell},Hamish Voss\n" for cell in cells)
    run = hushpage(
        "redact", "-", "--format", "csv", stdin=f"Account name,Visited by\n{rows}".encode()
    )
    assert sum(cell in run.stdout for cell in cells) == kept
