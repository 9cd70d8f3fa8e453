"""A run with --skip-existing agrees with the results that it keeps, or names them."""

import json
import zipfile
from pathlib import Path

import pytest
from support.folders import files_in, write_files
from support.pages import text_pdf
from support.program import hushpage
from support.text import RULES


def resume(*options, **more):
    return hushpage("redact", "in", "-o", "out", "--skip-existing", *RULES, *options, **more)


def test_people_keep_their_numbers_as_files_are_added():
    for name, text in {
        "c.txt": "Tenant: Nuria Velt",
        "b.json": '{"tenant": "Ilan Morvay"}',
        "a.md": "Mr. Oren Adler met Morvay and Velt.",
        "d.txt": "Adler, Velt, Morvay and Ms. Edda Quill.",
    }.items():
        write_files("in", {name: text})
        resume()
    assert list(files_in("out").values()) == [
        "Mr. [PERSON_3] met [PERSON_2] and [PERSON_1].",
        '{"tenant": "[PERSON_2]"}',
        "Tenant: [PERSON_1]",
        "[PERSON_3], [PERSON_1], [PERSON_2] and Ms. [PERSON_4].",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_result_whose_input_is_gone_keeps_its_numbers(encoding):
    Path("in").mkdir()
    Path("in/b.txt").write_text("Tenant: Nuria Velt", encoding)
    resume()
    Path("in/b.txt").unlink()
    write_files("in", {"a.txt": "Tenant: Ilan Morvay"})
    resume()
    assert Path("out/a.redacted.txt").read_text() == "Tenant: [PERSON_2]"


def test_a_result_that_would_now_differ_is_named_and_stays():
    write_files("in", {"b.txt": "Morvay rang twice.\nTenant: Nuria Velt", "c.txt": "Nothing."})
    resume()
    before = files_in("out")
    write_files("in", {"a.txt": "Tenant: Ilan Morvay"})
    run = resume("--report", "r.json", code=8)
    assert '"out/b.redacted.txt" would now differ' in run.stderr
    assert run.stderr.count("would now differ. ") == 1
    after = files_in("out")
    assert "[PERSON_1]" not in after.pop("a.redacted.txt")
    assert after == before
    flags = [file["flags"] for file in json.loads(Path("r.json").read_text())["files"]]
    assert flags == [[], [{"reason": "outdated_result"}], []]


def test_results_that_share_a_number_between_two_people_are_named():
    write_files("in", {"a.txt": "Tenant: Ilan Morvay", "b.txt": "Tenant: Nuria Velt"})
    for name in ("a", "b"):
        hushpage("redact", f"in/{name}.txt", "-o", "out", *RULES)
    assert '"out/b.redacted.txt" would now differ' in resume(code=8).stderr


@pytest.mark.parametrize("name", ["b.pdf", "b.zip"])
def test_the_numbers_in_a_pdfs_tags_are_kept(name):
    Path("in").mkdir()
    text_pdf("b.pdf", ["Ask Mr. Velt."])
    with zipfile.ZipFile("b.zip", "w") as archive:
        archive.write("b.pdf")
    Path(name).rename(f"in/{name}")
    resume()
    Path("in/a.txt").write_text("Mr. Quill met Velt.")
    resume()
    assert Path("out/a.redacted.txt").read_text() == "Mr. [PERSON_2] met [PERSON_1]."


@pytest.mark.parametrize("formats", ["pdf", "pdf,md"])
def test_pages_are_compared_too(formats):
    options = ("--to", formats, "--bar-label", "placeholder")
    write_files("in", {"c.txt": "Tenant: Oren Adler"})
    text_pdf("in/b.pdf", ["Ask Mr. Velt, since Morvay has left."])
    resume(*options)
    write_files("in", {"a.txt": "Mr. Quill met Velt."})
    resume(*options)
    assert Path("out/a.redacted.txt").read_text() == "Mr. [PERSON_3] met [PERSON_1]."
    write_files("in", {"d.txt": "Tenant: Ilan Morvay"})
    assert '"out/b.redacted.pdf" would now differ' in resume(*options, code=8).stderr


def test_a_new_vault_takes_in_the_kept_results(monkeypatch):
    monkeypatch.setenv("HUSHPAGE_PASSPHRASE", "open sesame")
    write_files("in", {"b.txt": "Ms. Nuria Velt, or VELT"})
    resume()
    write_files("in", {"a.txt": "Mr. Oren Adler"})
    resume("--vault", "v")
    hushpage("restore", "out", "-o", "back", "--vault", "v")
    assert list(files_in("back").values()) == list(files_in("in").values())
