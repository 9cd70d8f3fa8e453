"""Reads documents and removes personal data from them, on your own device.

A job's first argument is always a file: a path, bytes, a PIL image or an array. Text goes in
`text=`, so that a name is never taken for text, nor text for a name.
"""

from hushpage._conversation import Conversation
from hushpage._folders import convert_files, redact_files
from hushpage._jobs import convert, extract, ocr, redact, restore, scan
from hushpage._results import (
    Chunk,
    Document,
    Entity,
    Extraction,
    File,
    Finding,
    Flag,
    Outcome,
    Page,
    Redaction,
    Scan,
    Transcript,
    Word,
)
from hushpage._session import unload
from hushpage.errors import (
    Error,
    IncompleteWarning,
    InputError,
    ModelError,
    PasswordError,
    ReviewWarning,
    UsageError,
    VerificationError,
)
from hushpage.lib import _native

__version__ = _native.version()
__all__ = [
    "Chunk",
    "Conversation",
    "Document",
    "Entity",
    "Error",
    "Extraction",
    "File",
    "Finding",
    "Flag",
    "IncompleteWarning",
    "InputError",
    "ModelError",
    "Outcome",
    "Page",
    "PasswordError",
    "Redaction",
    "ReviewWarning",
    "Scan",
    "Transcript",
    "UsageError",
    "VerificationError",
    "Word",
    "convert",
    "convert_files",
    "extract",
    "ocr",
    "redact",
    "redact_files",
    "restore",
    "scan",
    "unload",
]
