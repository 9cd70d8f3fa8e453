"""Writes small PDFs object by object, so that a test can break exactly one thing."""

from pathlib import Path

SQUARE = b"10 10 30 30 re f"


def stream(content, entries=b""):
    return b"<< /Length %d %s >>\nstream\n%s\nendstream" % (len(content), entries, content)


def write_pdf(path, pages, catalog=b"", extra=(), tree=b""):
    """A page is (dictionary entries, content object). `extra` objects are numbered from 3."""
    first = 3 + len(extra)
    kids = b" ".join(b"%d 0 R" % (first + 2 * i) for i in range(len(pages)))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R %s >>" % catalog,
        b"<< /Type /Pages /MediaBox [0 0 100 200] /Count %d /Kids [%s] %s>>"
        % (len(pages), kids, tree),
        *extra,
    ]
    for entries, content in pages:
        number = len(objects) + 2
        objects += [
            b"<< /Type /Page /Parent 2 0 R /Contents %d 0 R %s >>" % (number, entries),
            content,
        ]
    out = bytearray(b"%PDF-1.7\n")
    table = [b"0000000000 65535 f \n"]
    for number, body in enumerate(objects, 1):
        table.append(b"%010d 00000 n \n" % len(out))
        out += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    trailer = b"trailer << /Root 1 0 R /Size %d >>\nstartxref\n%d\n%%%%EOF\n" % (
        len(table),
        len(out),
    )
    Path(path).write_bytes(out + b"xref\n0 %d\n" % len(table) + b"".join(table) + trailer)
    return Path(path)


def plain_pdf(path, pages=1, content=SQUARE):
    return write_pdf(path, [(b"", stream(content))] * pages)


def blank_pdf(path):
    """Converts with exit code 0, whatever the reader."""
    return plain_pdf(path, content=b"")
