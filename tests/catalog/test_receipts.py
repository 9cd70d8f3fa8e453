import hashlib
import json
import shutil
from pathlib import Path

import pytest
from support.program import BIN, ROOT, hushpage

DATA = ROOT / "tests/data"


def verify(model, recording=None, code=0):
    options = ("--against", recording) if recording else ()
    hushpage("models", "verify", model, *options, "--receipt", "r.json", "--overwrite", code=code)
    return json.loads(Path("r.json").read_text())


def sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def test_a_receipt_binds_the_canaries_to_the_program_and_the_weights():
    receipt = verify(DATA / "tiny-qwen3.5")
    assert (receipt["version"], receipt["verdict"]) == (1, "runs")
    assert receipt["program"]["sha256"] == sha256(BIN / "hushpage")
    assert receipt["weights"] == {
        "model.safetensors": sha256(DATA / "tiny-qwen3.5/model.safetensors")
    }
    assert [check["result"] for check in receipt["checks"]] == 7 * ["passed"]
    assert (
        "already exists"
        in hushpage("models", "verify", DATA / "tiny-bert", "--receipt", "r.json", code=2).stderr
    )


@pytest.mark.parametrize(("name", "verdict"), [("qwen3.5", "prefix"), ("deberta", "parity")])
def test_a_capped_recording_is_a_prefix_and_no_parity(name, verdict):
    folder = DATA / f"tiny-{name}"
    assert verify(folder, folder / "recording.json")["verdict"] == verdict


@pytest.mark.parametrize(("key", "value"), [("tokens", [1, 2]), ("text", "other"), ("stop", "end")])
def test_any_difference_from_the_recording_fails(key, value):
    recording = json.loads((DATA / "tiny-qwen3.5/recording.json").read_text())
    recording["cases"] = [recording["cases"][0] | {key: value}]
    Path("other.json").write_text(json.dumps(recording))
    assert verify(DATA / "tiny-qwen3.5", "other.json", code=5)["verdict"] == "failed"


def test_altered_weights_fail_against_their_recording():
    shutil.copytree(DATA / "tiny-deberta", "model")
    weights = Path("model/model.safetensors")
    weights.write_bytes(weights.read_bytes()[:-4] + bytes(4))
    assert (
        "other weights" in verify("model", "model/recording.json", code=5)["checks"][-1]["problem"]
    )
    Path("empty.json").write_text('{"format": "hushpage-recording", "version": 1, "cases": []}')
    assert (
        "cases is empty"
        in hushpage("models", "verify", "model", "--against", "empty.json", code=2).stderr
    )
