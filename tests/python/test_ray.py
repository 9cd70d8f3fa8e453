import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from support.docs import example_environment, examples_of, make_example_files, run
from support.pages import PROSE, scanned, text_pdf

ISOLATED = ("unshare", "--map-root-user", "--net")


def make_files():
    make_example_files()
    for folder in ("in", "odd"):
        Path(folder).mkdir()
    for number in range(14):
        scanned([f"Letter {number} is for Mrs. Nuria Velt.", *PROSE]).save(f"in/{number}.png")
    Path("in/short.txt").write_text("Velt has left. Ask Mr. Morvay.")
    Path("in/bad.pdf").write_text("%PDF-1.7")
    for folder in ("in/Nuria Velt", "odd/inner"):
        Path(folder).mkdir()
        text_pdf(f"{folder}/a.pdf", PROSE)
    text_pdf("odd/a.pdf", PROSE)
    scanned(PROSE).save("odd/a.png")
    text_pdf("odd/fatal.pdf", PROSE, PROSE, PROSE)


def test_two_workers_agree_resume_and_survive_a_kill():
    if subprocess.run([*ISOLATED, "true"]).returncode != 0:
        pytest.skip("this system allows no network namespace, and Ray is not run outside one")
    make_files()
    (example,) = (code for code in examples_of("python.md", "python") if "hushpage.ray" in code)
    script = Path(__file__).with_name("ray_cluster.py")
    with tempfile.TemporaryDirectory() as folder:  # A socket's path must be short.
        env = example_environment() | {"RAY_USAGE_STATS_ENABLED": "0", "RAY_TMPDIR": folder}
        env["HUSHPAGE_READER"] = "text"
        start = ("sh", "-c", 'ip link set lo up && exec "$@"', "-")
        run(*ISOLATED, *start, sys.executable, script, example, env=env)
    report = json.loads(Path("report.json").read_text())
    assert (report["interfaces"], report["workers"]) == (["lo"], 2)
    assert report["done_at_kill"] < 2 * 14

    assert report["first"].pop("bad.pdf") == report["second"].pop("bad.pdf") == "failed"
    assert len(report["first"]) == 16
    assert "failed" not in report["first"].values()
    texts = {path.name: path.read_text() for path in Path("released").glob("*.txt")}
    assert len(texts) == len(list(Path("released").glob("*.png"))) + 1 == 15
    # Only the other files show that this Velt is a person, and which.
    assert len({re.search(r"\[PERSON_h\w+\]", text)[0] for text in texts.values()}) == 1
    assert len(set(re.findall(r"\[PERSON_h\w+\]", texts["short.redacted.txt"]))) == 2

    (inner,) = Path("released").glob("*/a.redacted.pdf")
    assert inner.parent.name.startswith("PERSON")

    assert report["second"].pop("short.txt") == "clean"
    assert set(report["second"].values()) == {"skipped"}
    assert texts["short.redacted.txt"] == report["lost"]

    assert report["converted"] == {
        "a.pdf": "converted",
        "a.png": "converted",
        "fatal.pdf": "failed",
        "inner/a.pdf": "converted",
    }
    assert sorted(map(str, Path("text").rglob("*.md"))) == [
        "text/a.pdf.md",
        "text/a.png.md",
        "text/inner/a.md",
    ]
    assert Path("converted/paper.json").exists()
    assert Path("anonymous/paper.redacted.pdf").exists()
