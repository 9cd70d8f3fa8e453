"""Examples in which what must go stands between « and », and everything else must stay."""

import re
from pathlib import Path

from support.program import hushpage
from support.text import RULES

# Also as Markdown and a URL write it.
PLACEHOLDER = re.compile(r"(?:\[|%(?:25)*5B)[A-Z_]+_\d+(?:\]|%(?:25)*5D)")


def redact_file(name, text, *options, code=0):
    Path(name).write_bytes(text.encode())
    return hushpage("redact", name, *RULES, *options, code=code).stdout


def check(name, example, *options, code=0):
    redacted = redact_file(name, re.sub("[«»]", "", example), *options, code=code)
    expected = re.sub("«.*?»", "█", example, flags=re.DOTALL)
    assert PLACEHOLDER.sub("█", redacted) == expected, repr(redacted)
    return redacted
