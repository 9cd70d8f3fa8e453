"""Runs the commands on text."""

import json
import shutil
from pathlib import Path

from support.program import ROOT, hushpage

RULES = ("--detector", "none")
NER = ("--detector", "hushpage-pii")
BERT = ("--detector", "dslim/bert-base-NER")
TINY_GLINER2 = ROOT / "tests/data/tiny-gliner2"


def tiny_lora(**settings):
    """A copy of the tiny adapter, which finds its base from here."""
    folder = Path(shutil.copytree(ROOT / "tests/data/tiny-lora", "lora"))
    path = folder / "adapter_config.json"
    base = {"base_model_name_or_path": str(ROOT / "tests/data/tiny-xlm-roberta")}
    path.write_text(json.dumps(json.loads(path.read_text()) | base | settings))
    return folder


def redact(text, *options, detector=RULES, **more):
    return hushpage("redact", "-", *detector, *options, stdin=text.encode(), **more).stdout


def lines_of(*arguments, **options):
    return [json.loads(line) for line in hushpage(*arguments, **options).stdout.splitlines()]


def scan(text, *options, detector=RULES):
    """Each finding's type and text."""
    (line,) = lines_of("scan", "-", *detector, *options, stdin=text.encode())
    return [(f["type"], text[f["start"] : f["end"]]) for f in line["findings"]]
