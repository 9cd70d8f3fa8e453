"""The wheel on systems that have only Python. `make test-roots` runs it, as root."""

import os
import shutil
from pathlib import Path

import docx
import pytest
from support.docs import run
from support.pages import PROSE, poppler_text, scanned
from support.program import ROOT
from support.server import LETTER

pytestmark = pytest.mark.roots

SCRIPT = """
mount -t proc proc /proc
cd /job
python3 -m venv env
env/bin/pip install --quiet --no-index --find-links wheels hushpage
export PATH=/job/env/bin
hushpage info
hushpage convert scan.png --reader text
hushpage redact letter.pdf note.docx --detector none -o out
python3 -c 'import hushpage; print(hushpage.redact(text="Ask a@example.com", detector="none"))'
"""


@pytest.mark.parametrize(("release", "python"), [("bookworm", "3.11"), ("trixie", "3.13")])
def test_the_wheel_needs_nothing_but_python(release, python):
    if os.geteuid() != 0:
        pytest.skip("only root can make and enter a system")
    run("debootstrap", "--variant=minbase", "--include=python3-venv", release, "root")
    job = Path("root/job")
    (wheel,) = ROOT.glob("build/dist/*.whl")
    pip = ROOT / "build/venv/wheel/bin/pip"
    run(
        pip,
        "download",
        "--only-binary=:all:",
        "--python-version",
        python,
        "-d",
        job / "wheels",
        wheel,
    )
    shutil.copy(LETTER, job)
    scanned(PROSE).save(job / "scan.png")
    note = docx.Document()
    note.add_paragraph("Write to nuria@example.org today.")
    note.save(job / "note.docx")

    output = run(
        "unshare",
        "--mount",
        "--net",
        "chroot",
        "root",
        "env",
        "-i",
        "PATH=/usr/bin",
        "sh",
        "-ec",
        SCRIPT,
    )
    assert all(line in " ".join(output.split()) for line in [*PROSE, "seccomp", "Ask [EMAIL_1]"])
    assert "apt install libheif1" in output
    letter = poppler_text(job / "out/letter.redacted.pdf")
    assert ("Monthly charges" in letter, "@" in letter) == (True, False)
    assert (
        docx.Document(job / "out/note.redacted.docx").paragraphs[0].text
        == "Write to [EMAIL_2] today."
    )
