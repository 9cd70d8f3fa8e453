"""A user's own LoRA token classifier."""

import json

import pytest
from support.program import ROOT, hushpage
from support.text import scan, tiny_lora


def test_an_adapter_gives_the_entities_of_peft():
    folder = tiny_lora()
    options = ("--against", folder / "recording.json", "--receipt", "receipt.json")
    assert "verdict: parity" in hushpage("models", "verify", folder, *options).stdout
    assert scan("Write to someone there today", "--threshold", 0.1, detector=("--detector", folder))


def test_another_scale_is_another_model():
    folder = tiny_lora(use_rslora=False)
    options = ("--against", folder / "recording.json", "--receipt", "receipt.json")
    assert "scores differ" in hushpage("models", "verify", folder, *options, code=5).stdout


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"use_dora": True}, "use_dora"),
        ({"peft_type": "IA3"}, "only LORA"),
        ({"task_type": "SEQ_CLS"}, "only TOKEN_CLS"),
        ({"init_lora_weights": "pissa"}, "changes the base model"),
        ({"alpha_pattern": {"(": 1}}, "no regular expression"),
        ({"base_model_name_or_path": "/nowhere"}, 'its base model "/nowhere"'),
        ({"base_model_name_or_path": str(ROOT / "tests/data/tiny-bert")}, "the adapter"),
    ],
)
def test_what_would_give_another_model_is_refused(settings, words):
    assert words in hushpage("scan", "-", "--detector", tiny_lora(**settings), code=5).stderr


@pytest.mark.parametrize(
    ("name", "words"),
    [("config.json", "config.json with id2label"), ("adapter_model.safetensors", "Pickled")],
)
def test_a_missing_file_is_named(name, words):
    folder = tiny_lora()
    (folder / name).unlink()
    assert words in hushpage("scan", "-", "--detector", folder, code=5).stderr


def test_a_reading_file_of_a_later_version_is_refused():
    folder = tiny_lora()
    (folder / "hushpage.json").write_text(json.dumps({"version": 2}))
    assert "needs a newer hushpage" in hushpage("scan", "-", "--detector", folder, code=5).stderr
