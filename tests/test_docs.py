"""The docs' examples. Those of library.md run in packaging/, and Ray's in python/test_ray.py."""

import re

import pytest
from support.docs import examples_of, make_example_files, run_python, run_shell
from support.program import ROOT
from support.server import serving
from support.text import TINY_GLINER2

pytestmark = pytest.mark.real_weights

# Pages whose commands build, measure or download.
NOT_RUN = {"building.md", "devices.md", "library.md", "models.md", "performance.md", "server.md"}
PAGES = sorted({path.name for path in (ROOT / "docs").glob("*.md")} - NOT_RUN)
# Seeded weights write nonsense, which a command may report as incomplete.
STAND_INS = f"""
hushpage() {{
  case "$1" in convert|ocr) set -- "$@" --max-tokens 8 ;; esac
  command hushpage "${{@/#bina/{ROOT}/tests/data/tiny-qwen3.5}}" || [ $? = 6 ]
}}
"""


def commands_of(page):
    return [
        code for code in examples_of(page, "sh") if not re.search(r"^make ", code, re.MULTILINE)
    ]


@pytest.mark.parametrize("page", [page for page in [*PAGES, "../README.md"] if commands_of(page)])
def test_commands(page):
    make_example_files()
    output = run_shell(STAND_INS + "exec 2>&1\n" + "".join(commands_of(page)))
    assert output.strip()


@pytest.mark.parametrize("page", ["python.md", "../README.md"])
def test_python(page):
    make_example_files()
    examples = [code for code in examples_of(page, "python") if "hushpage.ray" not in code]
    assert examples
    for code in examples:
        assert run_python(code).strip()


def test_server():
    make_example_files()
    with serving("--reader", "text", "--detector", TINY_GLINER2) as server:
        here = f":{server.port}"
        output = run_shell("".join(examples_of("server.md", "sh")).replace(":5001", here))
        assert "Mail <EMAIL_ADDRESS>" in output
        client, _ = examples_of("server.md", "python")  # The other runs in server/test_openai.py.
        assert "Ostrander" in run_python(client.replace(":5001", here))
