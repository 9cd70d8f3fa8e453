import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def corpus():
    folder = Path(os.environ.get("HUSHPAGE_CORPUS", ""))
    if not (folder / "goldens").is_dir():
        pytest.skip("the corpus of real files is absent; HUSHPAGE_CORPUS names its folder")
    return folder


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in (
        "HUSHPAGE_READER",
        "HUSHPAGE_DETECTOR",
        "HUSHPAGE_PASSWORD",
        "HUSHPAGE_PASSPHRASE",
        "HUSHPAGE_TOKEN",
    ):
        monkeypatch.delenv(name, raising=False)
    # Results must not depend on whether this machine has pulled PP-OCR.
    monkeypatch.setenv("HUSHPAGE_OCR", "tesseract")
