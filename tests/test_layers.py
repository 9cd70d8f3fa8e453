"""Each folder of src includes only from lower layers and, without cycles, from its own."""

import graphlib
import re

from support.program import ROOT

LAYERS = [
    {"base"},
    {"ops", "checkpoint", "document", "image", "text"},
    {"sandbox", "generate", "nn", "tokenizer", "pdf", "codecs", "hub"},
    {"models", "formats"},
    {"core", "evidence", "layout", "ocr", "readers"},
    {"pii"},
    {"sources"},
    {"redaction"},
    {"catalog"},
    {"jobs"},
    {"capi", "cli", "server", "worker"},
]
LAYER_OF = {folder: index for index, layer in enumerate(LAYERS) for folder in layer}

# The folder whose layer each public header has.
PUBLIC_HEADERS = {
    "base": "device error export progress version",
    "document": "document flags hidden text_options transcript",
    "ops": "info",
    "models": "extract models",
    "core": "core",
    "readers": "convert",
    "sources": "page_options",
    "jobs": "batch ocr redact restorer",
    "capi": "hushpage",
}
FOLDER_OF = {
    f"hushpage/{name}.h": folder
    for folder, names in PUBLIC_HEADERS.items()
    for name in names.split()
}


def includes_of(paths):
    files = filter(lambda path: path.is_file(), paths)
    return {name for path in files for name in re.findall(r'#include "(.+)"', path.read_text())}


def includes(folder):
    return includes_of((ROOT / "src" / folder).rglob("*"))


def folder_of(name):
    return FOLDER_OF[name] if name.startswith("hushpage/") else name.split("/")[0]


def uses(folder):
    """The other folders of src that it includes from."""
    return {name.split("/")[0] for name in includes(folder)} - {folder, "hushpage"}


def test_includes_point_down_without_cycles():
    assert {path.name for path in (ROOT / "src").iterdir() if path.is_dir()} == set(LAYER_OF)
    for folder, layer in LAYER_OF.items():
        assert [n for n in includes(folder) if LAYER_OF[folder_of(n)] > layer] == [], folder
    graphlib.TopologicalSorter({folder: uses(folder) for folder in LAYER_OF}).prepare()


def test_public_headers_include_only_public_headers_of_no_higher_layer():
    headers = {f"hushpage/{path.name}" for path in (ROOT / "include/hushpage").iterdir()}
    assert headers == set(FOLDER_OF)
    for header, folder in FOLDER_OF.items():
        for name in includes_of([ROOT / "include" / header]):
            assert LAYER_OF[FOLDER_OF[name]] <= LAYER_OF[folder], (header, name)


def test_the_docs_state_these_layers():
    rows = re.findall(r"^\| (\d+) \| `(\w+)` \|", (ROOT / "docs/architecture.md").read_text(), re.M)
    assert {folder: int(layer) for layer, folder in rows} == LAYER_OF


def test_networks_know_no_device_file_format_or_network():
    for folder in ("core", "models", "nn", "generate"):
        assert not uses(folder) & {"pdf", "codecs", "hub"}
        assert not any(name.startswith("ops/cpu") for name in includes(folder))


def test_the_search_knows_no_file_format():
    assert not uses("pii") & {"pdf", "codecs", "formats", "evidence", "layout", "readers"}


def test_the_front_ends_run_jobs_only_through_the_public_interface():
    for folder in ("capi", "cli", "server"):
        assert uses(folder) <= {"base", "text", "jobs", "server"}, folder


def outermost_names(code):
    """Of the functions, constants and types that are declared at the start of a line."""
    code = re.sub(r"<[^<>\n]*>+|\[\[\w+\]\]|^(template|using|namespace|#).*", "", code, flags=re.M)
    return set(re.findall(r"^(?:struct|class|enum class) (\w+)", code, re.M)) | set(
        re.findall(r"^[\w:][\w:&* ]*[ &*](\w+)(?:\[\])? ?[(=]", code, re.M)
    )


def test_no_private_name_hides_a_header_s_from_a_neighbour():
    """A folder is compiled as one file, so the neighbour could silently get the private one."""
    headers = [*(ROOT / "src").rglob("*.h"), *(ROOT / "include").rglob("*.h")]
    public = set().union(*(outermost_names(path.read_text()) for path in headers))
    texts = {path: path.read_text() for path in (ROOT / "src").rglob("*.cc")}
    hidden = []
    for path, text in texts.items():
        private = "".join(re.findall(r"^namespace \{\n(.*?)^\}  // namespace$", text, re.S | re.M))
        for name in outermost_names(private) & public:
            use = re.compile(rf"(?<![\w.>:]){name}\b")
            neighbours = [other for other in texts if other.parent == path.parent and other != path]
            if path.parent.name != "cpu" and any(use.search(texts[other]) for other in neighbours):
                hidden.append(f"{path.relative_to(ROOT)}: {name}")
    assert not hidden, "\n".join(hidden)
