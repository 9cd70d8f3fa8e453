"""Folders are read with their subfolders, and results mirror them under names that name nobody."""

import json
import re
import resource
from pathlib import Path

import pytest
from support.folders import files_in, write_files
from support.pages import PROSE, text_pdf
from support.program import hushpage
from support.text import RULES, TINY_GLINER2


def redact(*arguments, **options):
    return hushpage("redact", *arguments, *RULES, **options)


def untagged(folder):
    return sorted(re.sub(r"-[0-9a-f]{8}", "-TAG", name) for name in files_in(folder))


@pytest.mark.parametrize(
    ("command", "ending"),
    [
        (("convert", "--reader", "text"), ".md"),
        (("ocr", "--reader", "tesseract"), ".txt"),
        (("scan", *RULES), ".findings.json"),
        (("redact", *RULES), ".redacted.pdf"),
    ],
)
def test_results_of_pages_mirror_the_tree(command, ending):
    Path("in/x/y").mkdir(parents=True)
    for name in ("in/a.pdf", "in/x/y/a.pdf"):
        text_pdf(name, PROSE)
    hushpage(*command, "in", "-o", "out")
    assert list(files_in("out")) == [f"a{ending}", f"x/y/a{ending}"]


def test_results_of_text_mirror_the_tree(monkeypatch):
    monkeypatch.setenv("HUSHPAGE_PASSPHRASE", "open sesame")
    texts = {"a.txt": "Ms. Nuria Velt", "x/y/a.txt": "Velt rang."}
    write_files("in", {**texts, ".git/config": "hidden"})
    redact("in", "-o", "out", "--vault", "v")
    assert files_in("out") == {
        "a.redacted.txt": "Ms. [PERSON_1]",
        "x/y/a.redacted.txt": "[PERSON_1] rang.",
    }
    hushpage("restore", "out", "-o", "back", "--vault", "v")
    assert list(files_in("back").values()) == list(texts.values())
    hushpage("extract", "in", "-o", "found", "--detector", TINY_GLINER2, "--labels", "a")
    assert list(files_in("found")) == ["a.entities.jsonl", "x/y/a.entities.jsonl"]


def test_links_make_no_loop_and_the_output_folder_is_no_input():
    write_files(".", {"in/x/a.txt": "a", "other/b.txt": "b", "beside.txt": "c"})
    for link, target in {"x/self": ".", "x/up": "../..", "again": "x", "o": "../other"}.items():
        Path("in", link).symlink_to(target)
    Path("other/back").symlink_to("../in/o")
    for _ in range(2):
        redact("in", "-o", "in/out", "--overwrite")
        assert list(files_in("in/out")) == ["o/b.redacted.txt", "x/a.redacted.txt"]


def test_a_tree_can_take_its_own_results_twice():
    write_files("in", {"x/a.html": "<p>a@example.org</p>"})
    text_pdf("in/x/a.pdf", PROSE)
    for _ in range(2):
        redact("in", "-o", "in", "--overwrite")
        assert list(files_in("in/x")) == ["a.html", "a.pdf", "a.redacted.html", "a.redacted.pdf"]


def test_more_files_than_may_be_open():
    write_files("in", {f"{i}.txt": f"user{i}@example.org" for i in range(100)})
    limit = resource.RLIMIT_NOFILE, (32, 32)
    redact("in", "-o", "out", "--report", "r.json", preexec_fn=lambda: resource.setrlimit(*limit))
    assert len(set(files_in("out").values())) == 100


@pytest.mark.parametrize(
    ("name", "safe"),
    [
        ("complaint_by_hamish_voss.txt", "complaint_by_PERSON-TAG.redacted.txt"),
        ("VOSS, Hamish - 2024.md", "PERSON - 2024-TAG.redacted.md"),
        ("HamishVoss.txt", "PERSON-TAG.redacted.txt"),
        ("hamish.voss", "PERSON-TAG.redacted.txt"),
        ("edda@example.org.txt", "EMAIL-TAG.redacted.txt"),
        ("blue-heron plan.txt", "PERSONAL plan-TAG.redacted.txt"),
        ("Voss/2024/note.txt", "PERSON-TAG/2024/note.redacted.txt"),
        ("Annual Report 2024-03-01.txt", "Annual Report 2024-03-01.redacted.txt"),
    ],
)
def test_a_results_name_loses_its_values(name, safe):
    write_files("in", {name: "From Mr. Hamish Voss."})
    run = redact("in", "-o", "out", "--term", "Blue Heron", "--report", "r.json")
    assert untagged("out") == [safe]
    (result,) = files_in("out")
    assert result in run.stdout + run.stderr
    report = Path("r.json").read_text()
    assert json.loads(report)["files"][0]["outputs"][0]["path"] == result
    assert not re.search("(?i)hamish|voss|edda|heron", report)


def test_names_that_redact_alike_stay_apart_and_resume():
    people = {"velt": "Ms. Nuria Velt", "voss": "Mr. Hamish Voss"}
    write_files("in", {f"{name}/{name}.txt": text for name, text in people.items()})
    write_files("in", {f"{name}.txt": "The same letter." for name in people})
    redact("in", "-o", "out")
    before = files_in("out")
    assert (len(before), len({Path(name).parent for name in before})) == (4, 3)
    assert "already exists" in redact("in", "-o", "out", code=6).stderr
    redact("in", "-o", "out", "--overwrite")
    assert files_in("out") == before

    write_files("in", {"adler/adler.txt": "Mr. Oren Adler", "velt/a.txt": "Velt again."})
    redact("in", "-o", "out", "--skip-existing")
    after = files_in("out")
    assert after.items() > before.items()
    assert sorted(after[name] for name in after.keys() - before.keys()) == [
        "Mr. [PERSON_3]",
        "[PERSON_1] again.",
    ]
    assert len({Path(name).parent for name in after}) == 4


def test_an_earlier_result_whose_name_is_now_known_is_named():
    write_files("in", {"morvay.txt": "Nothing."})
    redact("in", "-o", "out")
    write_files("in", {"a.txt": "Tenant: Ilan Morvay"})
    run = redact("in", "-o", "out", "--skip-existing", code=8)
    assert '"out/morvay.redacted.txt" has personal data in its name' in run.stderr


def test_reviewed_findings_are_found_in_their_tree_and_a_term_still_goes():
    Path("in/voss").mkdir(parents=True)
    text_pdf("in/voss/voss.pdf", ["Ask Mr. Hamish Voss about the heron."])
    hushpage("scan", "in", *RULES, "-o", "review")
    redact("in", "--findings", "review", "-o", "out", "--to", "text", "--term", "heron")
    assert untagged("out") == ["PERSON-TAG/PERSON-TAG.redacted.txt"]
    assert list(files_in("out").values()) == ["Ask Mr. [PERSON_1] about the [PERSONAL_1].\n"]
