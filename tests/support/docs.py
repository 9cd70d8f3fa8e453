"""The examples in the docs, and a folder in which they can run."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import docx
from support.pages import PROSE, scanned, text_pdf
from support.program import BIN, ROOT, SITE, TINY, hushpage
from support.text import TINY_GLINER2

# The people whom the examples of --keep-person name.
REQUESTERS = ("Imogen Tarrant", "Edda Quill")


def examples_of(page, language):
    text = (ROOT / "docs" / page).read_text()
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)


def recipe_variables(word, server):
    """Those of a recipe in server.md, for a server on loopback."""
    (lines,) = (code for code in examples_of("server.md", "ini") if word in code)
    lines = lines.replace("host.docker.internal:5001", f"127.0.0.1:{server.port}")
    return dict(line.split("=") for line in lines.splitlines())


def command_names():
    listed = hushpage("help").stdout.split("Commands:\n")[1]
    return [line.split("  ")[1] for line in listed.splitlines()]


def make_example_files():
    shutil.copytree(ROOT / "samples", "samples")
    shutil.copytree(ROOT / "samples", ".", dirs_exist_ok=True)
    lines = [*PROSE, "Write to Mrs. Nuria Velt at nuria@example.org."]
    text_pdf("paper.pdf", lines)
    for name in ("photo.jpg", "line.png"):
        scanned(lines).save(name)
    folders = {"case-files": "paper.pdf", "scans": "photo.jpg", "lines": "line.png"}
    for folder, name in (folders | {"case": "note.txt", "exports": "note.txt"}).items():
        Path(folder).mkdir()
        shutil.copy(name, folder)
    with Path("case/note.txt").open("a") as note:
        note.writelines(f"\n{name} has asked for a copy.\n" for name in REQUESTERS)
    shutil.copy("letter.pdf", "case-files/lease.pdf")
    minutes = docx.Document()
    minutes.add_paragraph(" ".join(lines))
    minutes.save("minutes.docx")
    Path("access-request").mkdir()
    shutil.copy("minutes.docx", "access-request")
    Path("answer.txt").write_text("Ask [PERSON_1] or [EMAIL_1].")
    Path("records.jsonl").write_text('{"text": "Ask Nuria Velt."}\n')
    Path("schema.json").write_text('{"entities": ["person"]}')


def example_environment():
    """Tiny checkpoints stand in for the default models."""
    return os.environ | {
        "PATH": f"{BIN}:{os.environ['PATH']}",
        "PYTHONPATH": str(SITE),
        "HUSHPAGE_READER": str(TINY),
        "HUSHPAGE_DETECTOR": str(TINY_GLINER2),
        "HUSHPAGE_PASSPHRASE": "a passphrase",
        "EDITOR": "test -f",
    }


def run(*words, env=None, **options):
    done = subprocess.run(
        list(map(str, words)),
        capture_output=True,
        env=env or example_environment(),
        timeout=3000,
        **options,
    )
    assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")[-4000:]
    return done.stdout.decode(errors="replace")


def run_python(code):
    return run(sys.executable, "-c", code)


def run_shell(code, env=None):
    return run("bash", "-euo", "pipefail", "-c", code, env=env)
