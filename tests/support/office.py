"""Makes Office files and mail with strings planted in them, and reads results by other means."""

import email
import email.policy
import html
import io
import re
import subprocess
import zipfile
from pathlib import Path

from support.pages import ocr_text, poppler_text, scanned
from support.program import hushpage
from support.text import RULES

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
NO_RELATIONS = (
    '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
    "</Relationships>"
)


class Plants:
    """A string for each place. No rule finds a `hidden` one, so it goes only with its place."""

    def __init__(self):
        self.places = []

    def hidden(self, place):
        self.places.append(place)
        return f"Zq{place}qZ"

    def shown(self, place):
        self.places.append(place)
        return f"zq{place}qz@example.org"

    def within(self, text):
        return [place for place in self.places if f"zq{place}qz" in text.lower()]


class Package:
    """An Office file whose parts are edited as text."""

    def __init__(self, document):
        file = io.BytesIO()
        document.save(file)
        with zipfile.ZipFile(file) as archive:
            self.parts = {name: archive.read(name) for name in archive.namelist()}

    def replace(self, name, old, new):
        assert old.encode() in self.parts[name], (name, old)
        self.parts[name] = self.parts[name].replace(old.encode(), new.encode(), 1)

    def put_before(self, name, mark, text):
        self.replace(name, mark, text + mark)

    def relate(self, owner, kind, target, is_external=False):
        """Gives the relation's id."""
        folder, _, name = owner.rpartition("/")
        relations = f"{folder}/_rels/{name}.rels".lstrip("/")
        self.parts.setdefault(relations, NO_RELATIONS.encode())
        key = f"rId{len(self.parts[relations])}"
        mode = ' TargetMode="External"' if is_external else ""
        relation = f'<Relationship Id="{key}" Type="{OFFICE}/{kind}" Target="{target}"{mode}/>'
        self.put_before(relations, "</Relationships>", relation)
        return key

    def add(self, owner, kind, name, content):
        self.parts[name] = content.encode() if isinstance(content, str) else content
        return self.relate(owner, kind, "/" + name)

    def save(self, path, comment=""):
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.comment = comment.encode()
            for name, content in self.parts.items():
                archive.writestr(name, content)
        return Path(path)


def zipped(entries):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return file.getvalue()


def picture_with(*lines):
    file = io.BytesIO()
    scanned(lines).save(file, "PNG")
    return file.getvalue()


def parse_mail(content):
    return email.message_from_bytes(content, policy=email.policy.default)


def decoded(content, name=""):
    """All that a file holds, unpacked and decoded: also with its runs joined, and by OCR."""
    texts = [name, content.replace(b"\0", b"").decode(errors="replace")]
    texts += [html.unescape(re.sub("<[^>]*>", "", texts[1]))]
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            texts += [decoded(archive.read(one), one.filename) for one in archive.infolist()]
    elif content.startswith(b"%PDF"):
        Path("held.pdf").write_bytes(content)
        texts += [poppler_text("held.pdf"), ocr_text("held.pdf")]
    elif content.startswith((b"\x89PNG", b"\xff\xd8")):
        read = subprocess.run(["tesseract", "-", "-"], input=content, capture_output=True)
        texts.append(read.stdout.decode())
    elif name.endswith(".eml"):
        for part in parse_mail(content).walk():
            texts += [str(value) for value in part.values()]
            if not part.is_multipart():
                texts.append(decoded(part.get_payload(decode=True), part.get_filename("")))
    return "\n".join(texts)


def redacted(path, *options, code=0):
    """Gives the result's path, and the run."""
    run = hushpage("redact", path, *RULES, "-o", "out", "--overwrite", *options, code=code)
    (result,) = Path("out").glob(f"{Path(path).stem}.redacted.*")
    return result, run


def text_in(path):
    return decoded(path.read_bytes(), path.name)


def libreoffice(kind, *paths, folder="converted"):
    """Gives each file as LibreOffice saves it in that format."""
    profile = f"-env:UserInstallation={Path('profile').absolute().as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", kind, "--outdir", folder, *paths]
    subprocess.run(command, check=True, capture_output=True, timeout=600)
    results = [Path(folder) / f"{Path(path).stem}.{kind}" for path in paths]
    assert all(result.exists() for result in results)
    return results
