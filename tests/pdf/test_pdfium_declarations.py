"""PDFium comes without headers, so ours are compared with pypdfium2's generated bindings."""

import ctypes
import re

import pypdfium2.raw as bindings
from support.program import ROOT

HEADER = (ROOT / "src/pdf/pdfium.h").read_text()
VALUE_TYPES = {
    "void": None,
    "int": ctypes.c_int,
    "unsigned": ctypes.c_uint,
    "float": ctypes.c_float,
    "double": ctypes.c_double,
    "unsigned long": ctypes.c_ulong,
    "std::size_t": ctypes.c_size_t,
}


def ours(name):
    return "pointer" if name.endswith("*") else VALUE_TYPES[name]


def theirs(kind):
    is_pointer = kind in (ctypes.c_void_p, ctypes.c_char_p) or hasattr(kind, "contents")
    return "pointer" if is_pointer else kind


def test_functions():
    declarations = re.findall(r"^  HUSHPAGE_PDFIUM\((.*?)\);", HEADER, re.MULTILINE | re.DOTALL)
    assert len(declarations) == HEADER.count("HUSHPAGE_PDFIUM(") - 1
    for declaration in declarations:
        result, name, *parameters = (part.strip() for part in declaration.split(","))
        function = getattr(bindings, name)
        assert ours(result) == theirs(function.restype), name
        assert list(map(ours, parameters)) == list(map(theirs, function.argtypes)), name


def test_constants():
    constants = re.findall(r"constexpr int (\w+) = (\d+);", HEADER)
    assert constants
    for name, value in constants:
        assert getattr(bindings, name) == int(value), name


def test_the_form_structure_is_large_enough():
    pointers = int(re.search(r"std::array<void\*, (\d+)> unused", HEADER)[1])
    assert ctypes.sizeof(bindings.FPDF_FORMFILLINFO) <= (pointers + 1) * ctypes.sizeof(
        ctypes.c_void_p
    )
    assert bindings.FPDF_FORMFILLINFO.version.offset == 0
