"""The jobs on many files. One file's failure is its own outcome, and the others go on."""

import json
import os
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, Unpack

from hushpage._jobs import READING, REDACTING
from hushpage._options import ConvertOptions, Name, RedactOptions, call_of
from hushpage._results import Outcome, outcome_of
from hushpage._session import session
from hushpage.errors import IncompleteWarning
from hushpage.lib import _native

Inputs = Name | Sequence[Name]
Existing = Literal["refuse", "overwrite", "skip"]


def files_of(inputs: Inputs, output: Name, existing: Existing) -> _native.Files:
    paths = [Path(one) for one in ([inputs] if isinstance(inputs, str | os.PathLike) else inputs)]
    for folder in filter(Path.is_dir, paths):
        for inner in filter(Path.is_dir, folder.iterdir()):
            if not inner.name.startswith(".") and inner.resolve() != Path(output).resolve():
                message = f'the subfolder "{inner}" is left out'
                warnings.warn(message, IncompleteWarning, stacklevel=3)
    files = _native.Files()
    files.use_folder(paths, Path(output), existing)
    return files


def convert_files(
    inputs: Inputs,
    output: Name,
    *,
    to: str | Sequence[str] | None = None,
    existing: Existing = "refuse",
    report: Name | None = None,
    **options: Unpack[ConvertOptions],
) -> list[Outcome]:
    """Converts files, and those directly in folders, into the folder `output`."""
    files = files_of(inputs, output, existing)
    files.use_paths("", os.fspath(report or ""), "")
    outcomes = session().convert_files(files, call_of({**options, "to": to}, READING))
    return [outcome_of(data) for data in json.loads(outcomes)]


def redact_files(
    inputs: Inputs,
    output: Name,
    *,
    existing: Existing = "refuse",
    findings: Name | None = None,
    vault: Name | None = None,
    report: Name | None = None,
    **options: Unpack[RedactOptions],
) -> list[Outcome]:
    """Redacts them into the folder `output`. A person has one placeholder in all of them."""
    files = files_of(inputs, output, existing)
    files.use_paths(os.fspath(vault or ""), os.fspath(report or ""), os.fspath(findings or ""))
    outcomes = session().redact_files(files, call_of(options, REDACTING))
    return [outcome_of(json.loads(details)) for details, _ in outcomes]
