"""Uses what `cmake --install` and the Debian package hold, from outside the checkout."""

import os
import re
import shutil
from pathlib import Path

import pytest
from support.docs import examples_of, run, run_shell
from support.pages import poppler_text
from support.program import BIN, TINY, hushpage
from support.server import LETTER
from support.text import NER, TINY_GLINER2


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    run("cmake", "--install", BIN.parent, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def write_examples():
    for code in examples_of("library.md", "(?:c|cpp)"):
        Path(re.search(r"\w+\.cc?", code)[0]).write_text(code)
    Path("CMakeLists.txt").write_text(*examples_of("library.md", "cmake"))


def libraries_of(path):
    return set(re.findall(r"lib([\w+-]+)\.so", run("ldd", path)))


@pytest.mark.real_weights
def test_the_c_example_builds_with_pkg_config(prefix):
    write_examples()
    shutil.copy(LETTER, ".")
    env = os.environ | {
        "PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig",
        "LD_LIBRARY_PATH": f"{prefix}/lib",
    }
    (commands,) = examples_of("library.md", "sh")
    run_shell(commands.replace("cc ", "cc -std=c99 -pedantic -Wall -Werror "), env)
    hushpage("redact", LETTER, *NER, "--term", "Wexcombe", "--term", "Alder Row", "-o", "out")
    assert Path("letter.redacted.pdf").read_bytes() == Path("out/letter.redacted.pdf").read_bytes()
    assert "Ostrander" not in poppler_text("letter.redacted.pdf")


@pytest.mark.real_weights
def test_the_cpp_examples_build_with_find_package(prefix):
    write_examples()
    run("cmake", "-G", "Ninja", "-B", "out", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", "out")
    assert "[PERSON_1]" in run("out/jobs", LETTER)
    assert '{"entities":{"person":' in run("out/embedded", TINY, TINY_GLINER2)
    system = {
        "c",
        "m",
        "gcc_s",
        "stdc++",
        "icuuc",
        "icui18n",
        "icudata",
        "crypto",
        "z",  # This and the next are for Debian 13's libcrypto.
        "zstd",
        "hwy",
        "simdjson",
    }
    assert libraries_of("out/embedded") <= system | {"hushpage-core"}


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_each_header_compiles_alone(prefix, compiler):
    headers = sorted((prefix / "include/hushpage").iterdir())
    for header in headers:
        Path(f"{header.stem}.cc").write_text(f"#include <hushpage/{header.name}>\n")
    flags = ["-std=c++20", "-Wall", "-pedantic", "-Werror", "-fsyntax-only", f"-I{prefix}/include"]
    assert run(compiler, *flags, *(f"{header.stem}.cc" for header in headers)) == ""


def test_the_libraries_export_the_headers_and_nothing_of_src(prefix):
    names = run("nm", "-DC", "--defined-only", prefix / "lib/libhushpage.so")
    declared = re.findall(
        r"\b(hushpage_\w+)\(", (prefix / "include/hushpage/hushpage.h").read_text()
    )
    assert set(re.findall(r" T (hushpage_\w+)", names)) == set(declared)
    headers = "".join(path.read_text() for path in (prefix / "include/hushpage").iterdir())
    assert set(re.findall(r" T hushpage::(\w+)", names)) <= set(re.findall(r"\w+", headers))


def test_the_man_page_has_every_flag(prefix):
    env = os.environ | {"MANWIDTH": "200", "LC_ALL": "C"}
    page = run("man", "--warnings", "-M", prefix / "share/man", "hushpage", env=env)
    for name in ("convert", "redact", "serve"):
        assert set(re.findall(r"--[a-z-]+", hushpage(name, "--help").stdout)) - {"--help"} <= set(
            re.findall(r"--[a-z-]+", page)
        )


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("re", "redact restore"),
        ("models p", "pull"),
        ("redact a.pdf --bar", "--bar-label"),
        ("convert --to d", "doctags"),
        ("completion f", "fish"),
        ("help sc", "scan"),
        ("models verify --ag", "--against"),
        ("serve --tok", "--token-file"),
        ("convert le", ""),
    ],
)
def test_bash_completes(prefix, line, offered):
    script = f"""source {prefix}/share/bash-completion/completions/hushpage
        COMP_WORDS=(hushpage {line}); COMP_CWORD={len(line.split())}
        _hushpage; echo ${{COMPREPLY[*]}}"""
    assert run("bash", "-c", script).strip() == offered


def test_the_debian_package_names_its_needs_and_runs():
    run("cpack", "--config", BIN.parent / "CPackConfig.cmake", "-B", Path.cwd())
    (package,) = Path().glob("*.deb")
    needs = run("dpkg-deb", "--field", package, "Depends")
    assert {"libtesseract", "libqpdf", "libhwy"} <= set(re.findall(r"(lib[a-z]+)\d", needs))
    run("dpkg-deb", "--extract", package, "root")
    assert "Ostrander" in run("root/usr/bin/hushpage", "convert", LETTER, "--reader", "text")
    for name in ("include/hushpage/hushpage.h", "lib/libhushpage.so", "share/doc/hushpage/pdfium"):
        assert Path("root/usr", name).exists()
