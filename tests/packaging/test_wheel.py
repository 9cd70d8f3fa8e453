"""Each builds the whole project, so `make test-wheel` runs them, and `make test` does not."""

import os
import re
import struct
import subprocess
import sys
from pathlib import Path

import pytest
from support.docs import run
from support.pages import PROSE, scanned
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


@pytest.fixture
def unpacked():
    (wheel,) = ROOT.glob("build/dist/*.whl")
    assert re.fullmatch(r"hushpage-[\d.]+-cp311-abi3-manylinux_2_3[56]_\w+\.whl", wheel.name)
    run(sys.executable, "-m", "zipfile", "--extract", wheel, ".")
    return Path("hushpage").absolute()


def test_the_wheel_takes_only_the_runtimes_from_the_system(unpacked):
    files = [unpacked / "bin/hushpage", *unpacked.rglob("*.so*"), *unpacked.rglob("*-worker")]
    paths = {Path(path) for file in files for path in re.findall(r"=> (\S+)", run("ldd", file))}
    outside = {path.name.split(".")[0] for path in paths if not path.is_relative_to(unpacked)}
    assert outside <= {"libc", "libm", "libdl", "libpthread", "libresolv", "libgcc_s", "libstdc++"}
    assert len(paths) > 50
    assert "undefined" not in run("ldd", "-r", unpacked / "lib/hushpage/libtesseract.so.5")


def test_the_wheel_has_licences_and_nothing_under_the_gpl(unpacked):
    names = " ".join(path.name for path in unpacked.glob("lib/hushpage/*"))
    assert not re.search("libjbig|libgomp|heif|x265|readline", names)
    licences = unpacked / "share/doc/hushpage"
    for name in (
        "libraries/tesseract.copyright",
        "libraries/common-licenses/LGPL-2.1",
        "pdfium",
        "cpp-httplib/LICENSE",
        "nanobind/LICENSE",
    ):
        assert (licences / name).exists(), name


def test_the_wheel_reads_a_scan_with_its_own_tesseract(unpacked):
    for program in ("bin/hushpage", "lib/hushpage/hushpage-worker"):
        (unpacked / program).chmod(0o755)
    assert f"Tesseract    {unpacked}/" in run(unpacked / "bin/hushpage", "info")
    scanned(PROSE).save("scan.tif")
    ocr = (unpacked / "bin/hushpage", "ocr", "--reader", "tesseract")
    assert run(*ocr, "scan.tif").split() == " ".join(PROSE).split()

    picture = Path("scan.tif").read_bytes()
    uncompressed, jbig = (struct.pack("<HHII", 259, 3, 1, code) for code in (1, 34661))
    Path("jbig.tif").write_bytes(picture.replace(uncompressed, jbig))
    refused = subprocess.run([*ocr, "jbig.tif"], capture_output=True)
    assert (refused.returncode, b"cannot read JBIG" in refused.stderr) == (3, True), refused.stderr
