"""Each builds the whole project, so `make test-wheel` runs them, and `make test` does not."""

import os
import sys
from pathlib import Path

import pytest
from support.docs import run
from support.program import ROOT
from support.server import LETTER

pytestmark = pytest.mark.wheel

PROGRAM = f"""
import hushpage

document = hushpage.convert("{LETTER}", reader="text")
text: str = hushpage.redact(text=document.to_markdown(), detector="none")
print(hushpage.__file__, text)
"""


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_a_new_environment_gets_the_command_and_a_typed_package(origin):
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    run(sys.executable, "-m", "venv", "new", env=env)
    source = (
        max(ROOT.glob("build/dist/*.whl"), key=os.path.getmtime)
        if origin == "wheel"
        else f"git+file://{ROOT}"
    )
    run("new/bin/pip", "install", "--no-cache-dir", source, env=env)

    assert "Ostrander" in run("new/bin/hushpage", "convert", LETTER, "--reader", "text", env=env)
    Path("use.py").write_text(PROGRAM)
    output = run("new/bin/python", "use.py", env=env)
    assert (output.startswith(str(Path.cwd())), "[PERSON_1]" in output) == (True, True)

    Path("use.py").write_text(PROGRAM + "hushpage.ocr('a', lang=3)  # type: ignore[arg-type]\n")
    run(
        sys.executable,
        "-m",
        "mypy",
        "--strict",
        "--python-executable",
        "new/bin/python",
        "use.py",
        env=env,
    )
