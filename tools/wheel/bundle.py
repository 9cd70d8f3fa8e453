"""Makes a wheel that needs only the C and C++ runtimes from one that uses this system's libraries.

auditwheel alone would miss Tesseract, which is loaded at run time, and would count on the system
for GLib and zlib. So it only checks the result, and names its tag.
"""

import argparse
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

from tools.wheel.licences import origin_of, origin_of_package, output_of, write_licences

RUNTIMES = re.compile(r"ld-linux|lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\+\+)\.so")
TESSERACT = "libtesseract.so.5"
LANGUAGES = ("deu", "eng", "fas", "fra", "spa")
TESSDATA = Path("/usr/share/tesseract-ocr/5/tessdata")
# Libraries under the GPL, and what in replacements/ takes their place.
REPLACED = {"libgomp.so.1": "one_thread", "libjbig.so.0": "without_jbig"}
HEADER_ONLY = ("libcli11-dev", "nlohmann-json3-dev", "libxxhash-dev")


def needs_of(file: Path) -> list[str]:
    names = output_of("patchelf", "--print-needed", file).split()
    return [name for name in names if not RUNTIMES.match(name)]


def find_libraries(names: list[str]) -> dict[str, Path]:
    """With all that they need in turn, by the names that they are linked by."""
    cache = output_of("/sbin/ldconfig", "--print-cache")
    multiarch = output_of("c++", "-print-multiarch").strip()
    installed = dict(re.findall(rf"(\S+) \(.*\) => (\S*/lib/{multiarch}/\S+)", cache))
    found: dict[str, Path] = {}
    while names:
        name = names.pop()
        if name not in found and name not in REPLACED:
            found[name] = Path(installed[name])
            names += needs_of(found[name])
    return found


def private_name(name: str) -> str:
    """So that neither we nor another package in the same Python get the other's copy.

    Tesseract is loaded by its path, and only in a worker.
    """
    if name in REPLACED:
        return f"lib{REPLACED[name]}-hushpage.so"
    return name if name == TESSERACT else name.replace(".so", "-hushpage.so", 1)


def link_to(libraries: Path, file: Path) -> None:
    renames = [w for name in needs_of(file) for w in ("--replace-needed", name, private_name(name))]
    if renames:
        output_of("patchelf", *renames, file)
    # Unlike a RUNPATH, an RPATH goes before LD_LIBRARY_PATH.
    path = f"$ORIGIN/{os.path.relpath(libraries, file.parent)}"
    output_of("patchelf", "--force-rpath", "--set-rpath", path, file)


def build_replacement(name: str, folder: Path) -> None:
    source = Path(__file__).parent / "replacements" / f"{REPLACED[name]}.cc"
    versions = source.with_suffix(".map")
    flags = [f"-Wl,--version-script={versions}"] if versions.exists() else []
    output_of("c++", "-shared", "-fPIC", "-O2", *flags, source, "-o", folder / private_name(name))


def bundle(package: Path) -> None:
    folder = package / "lib/hushpage"
    ours = [package / "bin/hushpage", folder / "hushpage-worker", *package.glob("lib/_native*.so")]
    libraries = find_libraries([TESSERACT, *(n for f in ours for n in needs_of(f))])
    for name, source in libraries.items():
        copy = Path(shutil.copy(source, folder / private_name(name)))
        output_of("patchelf", "--set-soname", copy.name, copy)
        link_to(folder, copy)
    for name in REPLACED:
        build_replacement(name, folder)
    for file in ours:
        link_to(folder, file)
    data = [TESSDATA / f"{language}.traineddata" for language in LANGUAGES]
    (folder / "tessdata").mkdir()
    for file in data:
        shutil.copy(file, folder / "tessdata")
    origins = {*map(origin_of, [*libraries.values(), *data]), *map(origin_of_package, HEADER_ONLY)}
    write_licences(origins, package / "share/doc/hushpage/libraries")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheel", type=Path)
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        output_of(sys.executable, "-m", "wheel", "unpack", arguments.wheel, "-d", work)
        (unpacked,) = work.iterdir()
        bundle(unpacked / "hushpage")
        output_of(sys.executable, "-m", "wheel", "pack", unpacked, "-d", work)
        (packed,) = work.glob("*.whl")
        verdict = output_of(sys.executable, "-m", "auditwheel", "show", packed)
        tag = re.search(r'platform\s+tag:\s+"(manylinux\w+)"', verdict)
        if tag is None:
            raise SystemExit(verdict)
        tagged = output_of(sys.executable, "-m", "wheel", "tags", "--platform-tag", tag[1], packed)
        print("Wrote", shutil.move(work / tagged.strip(), arguments.output))


if __name__ == "__main__":
    main()
