"""What `scan` and `redact` say of a text file, and with which exit code."""

import json
import subprocess
import sys
from pathlib import Path

import pypdfium2
import pytest
from support.folders import write_files
from support.pages import PROSE, text_pdf
from support.program import ROOT, command, hushpage
from support.text import RULES, lines_of, redact

# It finds nothing at this threshold, and is taken to know English alone.
ENGLISH_ONLY = ("--detector", ROOT / "tests/data/tiny-bert", "--threshold", 1)
RUSSIAN = "Вчера вечером соседи долго обсуждали ремонт крыши и решили собрать деньги к осени.\n"


def report_of(*arguments, **options):
    hushpage("redact", *arguments, "--report", "r.json", **options)
    return json.loads(Path("r.json").read_text())


def test_a_text_file_has_a_verdict_and_a_list_of_removals():
    Path("a.txt").write_text("Tenant: Nuria Velt\n\nWrite to n@example.org or to Velt.\n")
    report = report_of("a.txt", *RULES)
    (file,) = report["files"]
    assert (report["version"], file["verdict"], file["found_is_gone"]) == (2, "clean", True)
    assert (file["values"], file["counts"]) == (3, {"person": 2, "email": 1})
    assert file["removed"] == [
        {"line": 1, "type": "person", "rule": "label"},
        {"line": 3, "type": "email", "rule": "pattern"},
        {"line": 3, "type": "person", "rule": "repeat"},
    ]


def test_lines_are_counted_through_a_long_file():
    lines = [f"user{i}@example.org wrote again" if i % 3 else "" for i in range(1, 9000)]
    Path("a.txt").write_text("\n".join(lines))
    (file,) = report_of("a.txt", *RULES)["files"]
    assert [entry["line"] for entry in file["removed"]] == [i for i in range(1, 9000) if i % 3]


def test_a_language_that_no_detector_knows_is_exit_8_with_the_result():
    Path("a.txt").write_text(RUSSIAN)
    (file,) = report_of("a.txt", *ENGLISH_ONLY, "-o", "out", code=8)["files"]
    assert (file["verdict"], [flag["reason"] for flag in file["flags"]]) == ("review", ["language"])
    assert Path("out/a.redacted.txt").read_text() == RUSSIAN
    assert redact(RUSSIAN, "--strict") == RUSSIAN
    redact(" ".join(PROSE), "--strict", detector=ENGLISH_ONLY)


def test_a_dropped_attachment_is_named_and_is_exit_6():
    pdf = pypdfium2.PdfDocument(text_pdf("plain.pdf", PROSE))
    pdf.new_attachment("payroll.doc").set_data(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")
    pdf.save("a.pdf")
    run = hushpage("redact", "a.pdf", *RULES, "--report", "r.json", code=6)
    assert '"a.pdf/payroll.doc": it is an older Office file' in run.stderr
    assert Path("a.redacted.pdf").exists()
    assert "payroll" not in Path("r.json").read_text()
    assert "payroll.doc" in hushpage("convert", "a.pdf", "--reader", "text", code=6).stderr
    hushpage("scan", "a.pdf", *RULES, "-o", ".", code=6)
    hushpage("redact", "a.pdf", "--findings", "a.findings.json", "--overwrite", code=6)


def test_scan_lists_what_redact_removes():
    records = [{"text": "Velt rang, and Adler."}, {"text": "Ask Ms. Nuria Velt."}]
    write_files("in", {"a.jsonl": "\n".join(map(json.dumps, records)), "b.txt": "Mr. Oren Adler"})
    hushpage("redact", "in", *RULES, "-o", "out", "--operator", "remove")
    texts = [*map(json.dumps, records), "Mr. Oren Adler"]
    left = []
    for text, line in zip(texts, lines_of("scan", "in", *RULES), strict=True):
        gone = {i for found in line["findings"] for i in range(found["start"], found["end"])}
        left.append("".join(letter for i, letter in enumerate(text) if i not in gone))
    assert left[0] == '{"text": " rang, and ."}'
    assert left[:2] == Path("out/a.redacted.jsonl").read_text().splitlines()
    assert left[2] == Path("out/b.redacted.txt").read_text()


@pytest.mark.parametrize(
    ("text", "options", "result"),
    [
        ("Mr. Will Green will go. A green door.", (), "Mr. [PERSON_1] will go. A green door."),
        ("Mrs May came on 3 May 2020.", (), "Mrs [PERSON_1] came on 3 May 2020."),
        ("PIN: 4471. It costs 4471 euros.", (), "PIN: [SECRET_1]. It costs 4471 euros."),
        ("SSN 536-90-4399", ("--policy", "us-court"), "SSN XXX-XX-4399"),
        ("a,b\nx@example.org,x@example.org\n", ("--field", "a"), "a,b\n[EMAIL_1],x@example.org\n"),
        (
            "Ms. Nuria Velt of Nuria Velt Trust",
            ("--policy", "p"),
            "Ms. [PERSON_1] of Nuria Velt Trust",
        ),
        ("Badge B1234567, lot B1234567", ("--policy", "p"), "Badge [BADGE_1], lot B1234567"),
    ],
)
def test_what_rightly_stays_passes_verification(text, options, result):
    patterns = [{"type": "badge", "regex": r"Badge (B\d+)"}]
    Path("p").write_text(json.dumps({"never": ["Nuria Velt Trust"], "patterns": patterns}))
    assert redact(text, *options) == result


def test_memory_does_not_grow_with_a_file():
    measure = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )

    def kilobytes(lines):
        Path("a.txt").write_text("The pipe was mended, so write to edda@example.org.\n" * lines)
        words = command("redact", "a.txt", *RULES, "--report", f"{lines}.json")
        return int(subprocess.check_output([sys.executable, "-c", measure, *words]))

    # The files have 6 and 18 MB.
    assert kilobytes(360_000) < kilobytes(120_000) + 8_000


def test_a_row_that_does_not_fit_its_header_is_named_and_is_exit_8():
    rows = ["name,team,passport", "Nuria Velt,Sales,K4471920", "Morvay, Ilan,Sales,P8820314", ""]
    Path("a.csv").write_text("\n".join([*rows[:2], *rows[1:]]))
    (file,) = report_of("a.csv", *RULES, code=8)["files"]
    assert file["flags"] == [{"reason": "table_row", "line": 4}]
