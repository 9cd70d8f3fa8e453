"""An access request of Imogen Tarrant's."""

import json
from pathlib import Path

from support.program import hushpage
from support.text import RULES

KEEP = ("--keep-person", "Imogen Tarrant")
ACCESS = ("--policy", "subject-access", *KEEP)
ABSENCES = [
    ["Name", "Staff no", "Salary", "Reason"],
    ["Imogen Tarrant", "551902", "31,400", "Migraine"],
    ["Hamish Voss", "551377", "48,200", "Cancer treatment"],
    ["Beatrix Olawale", "552010", "27,900", "Moving house"],
]


def redacted(text, *options, name="a.txt"):
    """The result, and the reasons of its flags."""
    Path(name).write_text(text)
    more = ("-o", "out", "--overwrite", "--report", "r.json")
    hushpage("redact", name, *RULES, *more, *options)
    (entry,) = json.loads(Path("r.json").read_text())["files"]
    result = Path("out", entry["outputs"][0]["path"]).read_text()
    return result, {flag["reason"] for flag in entry["flags"]}


def csv_of(rows):
    return "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in rows)
