"""Runs the commands on text."""

import json

from support.program import ROOT, hushpage

RULES = ("--detector", "none")
NER = ("--detector", "dslim/bert-base-NER")
TINY_GLINER2 = ROOT / "tests/data/tiny-gliner2"


def redact(text, *options, detector=RULES, **more):
    return hushpage("redact", "-", *detector, *options, stdin=text.encode(), **more).stdout


def lines_of(*arguments, **options):
    return [json.loads(line) for line in hushpage(*arguments, **options).stdout.splitlines()]


def scan(text, *options, detector=RULES):
    """Each finding's type and text."""
    (line,) = lines_of("scan", "-", *detector, *options, stdin=text.encode())
    return [(f["type"], text[f["start"] : f["end"]]) for f in line["findings"]]
