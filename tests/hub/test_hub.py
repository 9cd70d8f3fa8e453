import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from support.mock_hub import COMMIT, MockHub, etag_of
from support.pdfs import blank_pdf
from support.program import ROOT, TINY, command, convert, hushpage, noise
from support.server import wait_until
from support.text import TINY_GLINER2, tiny_lora

WEIGHTS = "model.safetensors"
REPOSITORY = Path("home/hub/models--someone--tiny")
SNAPSHOT = REPOSITORY / "snapshots" / COMMIT


@pytest.fixture
def hub(monkeypatch):
    for name in os.environ:
        if name.startswith(("HF_", "HUGGINGFACE_", "TRANSFORMERS_")) or name.lower().endswith(
            "_proxy"
        ):
            monkeypatch.delenv(name)
    with MockHub(TINY) as server:
        monkeypatch.setenv("HF_HOME", "home")
        monkeypatch.setenv("HF_ENDPOINT", server.url + "/")
        yield server
        server.release_weights.set()
        server.shutdown()


def pull(code=0):
    return hushpage("models", "pull", "someone/tiny", code=code)


def leave_partial(hub, content):
    (REPOSITORY / "blobs").mkdir(parents=True)
    (REPOSITORY / "blobs" / f"{hub.etags[WEIGHTS]}.incomplete").write_bytes(content)


def test_the_first_use_downloads_into_the_shared_layout_and_the_second_asks_nothing(hub):
    run = convert(blank_pdf("a.pdf"), "--reader", "someone/tiny")
    assert f"downloading {WEIGHTS} [####################] 100%" in run.stderr
    assert (SNAPSHOT / WEIGHTS).readlink() == Path("../../blobs", hub.etags[WEIGHTS])
    assert (SNAPSHOT / WEIGHTS).read_bytes() == hub.files[WEIGHTS]
    assert (REPOSITORY / "refs/main").read_text() == COMMIT
    hub.requests.clear()
    assert convert("a.pdf", "--reader", "someone/tiny").stderr == ""
    assert hub.requests == []


@pytest.mark.parametrize(
    ("variable", "place"), [("HF_HUB_CACHE", "there"), ("XDG_CACHE_HOME", "there/huggingface/hub")]
)
def test_the_cache_follows_the_environment(hub, monkeypatch, variable, place):
    monkeypatch.delenv("HF_HOME")
    monkeypatch.setenv(variable, "there")
    assert pull().stdout == f"{place}/{REPOSITORY.name}/snapshots/{COMMIT}\n"


def test_offline_means_no_request(hub, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "True")
    for reader in ("granite-docling", "someone/tiny"):
        assert "HF_HUB_OFFLINE" in convert(blank_pdf("a.pdf"), "--reader", reader, code=5).stderr
    assert hub.requests == []
    assert "not downloaded" in hushpage("models", "list").stdout
    assert "hushpage models pull" in hushpage("models", "verify", code=5).stderr


def test_the_token_goes_to_the_hub_alone(hub, monkeypatch):
    hub.token = "hf_invented"
    assert "HF_TOKEN" in pull(code=5).stderr
    monkeypatch.setenv("HF_TOKEN", hub.token)
    pull()
    assert [request[3] for request in hub.weight_requests()] == [None]


def test_a_stale_token_does_not_bar_a_public_model(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_expired")
    pull()
    assert [request[3] for request in hub.requests].count("Bearer hf_expired") == 1


def test_a_refusal_is_given_in_the_hubs_words(hub, monkeypatch):
    hub.token = "hf_invented"
    monkeypatch.setenv("HF_TOKEN", hub.token)
    monkeypatch.setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")
    assert 'The hub says: "Invalid credentials"' in pull(code=5).stderr
    assert {request[3] for request in hub.requests} == {None}


@pytest.mark.parametrize("method", ["HEAD", "GET"])
def test_a_busy_hub_is_asked_five_more_times(hub, method):
    busy = [(method, 503, {"Retry-After": 0}), (method, 429, {"RateLimit": '"api";r=0;t=0'})]
    hub.refusals = busy * 3
    assert "HTTP 429" in pull(code=5).stderr
    hub.refusals = (busy * 3)[:5]
    pull()
    assert hub.refusals == []


@pytest.mark.parametrize("header", [{"Retry-After": 900}, {"RateLimit": '"api";r=0;t=900'}])
def test_a_wait_too_long_to_obey_is_an_error(hub, header):
    hub.refusals = [("HEAD", 429, header)]
    assert "asks to wait 900 s" in pull(code=5).stderr


def test_the_storage_need_not_answer_a_head(hub):
    hub.storage_status["HEAD"] = 403
    pull()
    assert (SNAPSHOT / WEIGHTS).read_bytes() == hub.files[WEIGHTS]


def test_only_the_hub_can_say_that_a_file_does_not_exist(hub):
    hub.storage_status["GET"] = 404
    assert "its storage has no such file" in pull(code=5).stderr
    absent = {path.name for path in REPOSITORY.glob(".no_exist/*/*")}
    assert absent and absent.isdisjoint(hub.files)
    hub.storage_status.clear()
    convert(blank_pdf("a.pdf"), "--reader", "someone/tiny")


def test_a_detector_that_python_has_cached_needs_no_request(hub):
    shutil.copytree(TINY_GLINER2, SNAPSHOT)
    (REPOSITORY / "refs").mkdir()
    (REPOSITORY / "refs/main").write_text(COMMIT)
    hushpage("scan", "-", "--detector", "someone/tiny")
    assert hub.requests == []


def test_an_adapter_downloads_and_finds_its_base(hub):
    hub.serve_folder(tiny_lora())
    assert pull().stdout == f"{SNAPSHOT}\n"
    hub.requests.clear()
    hushpage("scan", "-", "--detector", "someone/tiny")
    assert hub.requests == []


def test_dropped_connections_resume(hub):
    hub.cut_after = 120_000
    pull()
    assert [request[2] for request in hub.weight_requests()] == [
        None,
        "bytes=120000-",
        "bytes=240000-",
    ]


@pytest.mark.parametrize("honours_ranges", [True, False])
def test_an_earlier_attempt_resumes(hub, honours_ranges):
    hub.honours_ranges = honours_ranges
    leave_partial(hub, hub.files[WEIGHTS][:5000])
    pull()
    assert [request[2] for request in hub.weight_requests()] == ["bytes=5000-"]
    assert (SNAPSHOT / WEIGHTS).read_bytes() == hub.files[WEIGHTS]


def test_a_spoilt_earlier_attempt_starts_again(hub):
    leave_partial(hub, b"junk")
    pull()
    assert (SNAPSHOT / WEIGHTS).read_bytes() == hub.files[WEIGHTS]


def test_altered_weights_are_discarded(hub):
    hub.files[WEIGHTS] = hub.files[WEIGHTS][:-1] + b"!"
    assert "SHA-256" in pull(code=5).stderr
    assert list((REPOSITORY / "blobs").glob(hub.etags[WEIGHTS] + "*")) == []


def test_a_pin_outranks_what_the_hub_says(hub):
    message = hushpage("models", "pull", code=5).stderr
    assert "config.json" in message
    assert "does not have the expected SHA-256 4fbb5d2a" in message


def test_another_architecture_is_refused_before_its_weights(hub):
    hub.files["config.json"] = b'{"model_type": "gpt2"}'
    hub.etags["config.json"] = etag_of("config.json", hub.files["config.json"])
    assert "only idefics3" in pull(code=5).stderr
    assert hub.weight_requests() == []


def test_a_hub_cannot_name_a_path(hub):
    hub.etags["config.json"] = "../../../escaped"
    assert "no commit and hash" in pull(code=5).stderr


def test_an_unreachable_hub_is_exit_5(hub):
    hub.shutdown()
    hub.server_close()
    assert hub.url in pull(code=5).stderr


def test_two_processes_download_once(hub):
    hub.release_weights.clear()
    first = subprocess.Popen(command("models", "pull", "-q", "someone/tiny"))
    wait_until(hub.weight_requests)
    with subprocess.Popen(
        command("models", "pull", "someone/tiny"), stderr=subprocess.PIPE, text=True
    ) as second:
        next(line for line in second.stderr if WEIGHTS in line)  # It is waiting for the lock.
        hub.release_weights.set()
        second.stderr.read()
    assert (first.wait(), second.returncode) == (0, 0)
    assert len(hub.weight_requests()) == 1


def test_a_stalled_download_can_be_interrupted(hub):
    hub.release_weights.clear()
    job = subprocess.Popen(command("models", "pull", "-q", "someone/tiny"))
    wait_until(hub.weight_requests)
    job.send_signal(signal.SIGINT)
    assert job.wait(30) == 130


def test_verify_finds_damage_and_pull_repairs_it(hub):
    pull()
    assert f"{WEIGHTS}: hash matches" in hushpage("models", "verify", "someone/tiny").stdout
    (SNAPSHOT / WEIGHTS).write_bytes(hub.files[WEIGHTS][:-1] + b"!")
    assert WEIGHTS in hushpage("models", "verify", "someone/tiny", code=5).stderr
    pull()
    hushpage("models", "verify", "someone/tiny")


def test_a_folder_is_verified_by_its_tensors_alone():
    assert "no hashes are known" in hushpage("models", "verify", TINY).stdout


def test_a_detector_downloads_with_its_subfolder(hub, monkeypatch):
    hub.serve_folder(TINY_GLINER2)
    hushpage("extract", "-", "--labels", "a", "--detector", "someone/tiny")
    assert (SNAPSHOT / "encoder_config/config.json").resolve().parent.name == "blobs"
    pull()
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    hushpage("scan", "-", "--detector", "someone/tiny")


@pytest.mark.parametrize(
    ("options", "file"), [((), "config.json"), (("--detector", "gliner2-pii"), "tokenizer.json")]
)
def test_a_detector_is_held_to_its_pins(hub, options, file):
    hub.serve_folder(TINY_GLINER2)
    error = hushpage("scan", "-", *options, code=5).stderr
    assert file in error
    assert "--detector none" in error


def test_restricted_weights_need_consent_and_then_must_read_the_sample(hub):
    hub.serve_folder(ROOT / "tests/data/tiny-qwen3.5")
    noise().save("a.png")
    for name in ("bina", "surya", "datalab-to/surya-ocr-2@main"):
        error = hushpage("ocr", "a.png", "--reader", name, code=5).stderr
        assert "US$5 million" in error
        assert "--accept-license" in error
    assert not hub.requests
    assert "pinned SHA-256" in hushpage("models", "pull", "bina", "--accept-license", code=5).stderr
    # With no hashes to check, only its pinned commit will do.
    assert "no such model" in hushpage("models", "pull", "surya", "--accept-license", code=5).stderr
    hub.commit = "3b3d4cdf88d6928b0acdc75181b13206ea67c4a3"
    hushpage("models", "pull", "surya", "--accept-license")
    error = hushpage("ocr", "a.png", "--reader", "surya", code=5).stderr
    assert "failed the sample" in error
    assert "US$5 million" not in error
