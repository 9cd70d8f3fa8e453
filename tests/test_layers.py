"""Each folder of src includes only from the rows below it and, without cycles, from its own."""

import graphlib
import re

from support.program import ROOT

ROWS = [
    {"base"},
    {"ops", "checkpoint", "document", "image", "text"},
    {"generate", "nn", "tokenizer", "pdf", "codecs", "hub"},
    {"models", "formats"},
    {"core", "evidence", "layout", "readers", "pii"},
    {"sources"},
    {"redaction"},
    {"catalog"},
    {"jobs"},
    {"capi", "cli", "server"},
]
ROW_OF = {folder: index for index, row in enumerate(ROWS) for folder in row}


def includes(folder):
    sources = (path for path in (ROOT / "src" / folder).rglob("*") if path.is_file())
    return {name for path in sources for name in re.findall(r'#include "(.+)"', path.read_text())}


def uses(folder):
    return {name.split("/")[0] for name in includes(folder)} - {folder, "hushpage"}


def test_includes_point_down_without_cycles():
    assert {path.name for path in (ROOT / "src").iterdir() if path.is_dir()} == set(ROW_OF)
    for folder, row in ROW_OF.items():
        assert all(ROW_OF[used] <= row for used in uses(folder)), folder
    graphlib.TopologicalSorter({folder: uses(folder) for folder in ROW_OF}).prepare()


def test_networks_know_no_device_file_format_or_network():
    for folder in ("core", "models", "nn", "generate"):
        assert not uses(folder) & {"pdf", "codecs", "hub"}
        assert not any(name.startswith("ops/cpu") for name in includes(folder))


def test_the_front_ends_run_jobs_only_through_the_public_interface():
    for folder in ("capi", "cli", "server"):
        assert uses(folder) <= {"base", "text", "jobs", "server"}, folder
