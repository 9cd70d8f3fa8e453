"""The jobs on many files. One file's failure is its own outcome, and the others go on."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

from hushpage._option_types import ConvertFilesOptions, Name, RedactFilesOptions
from hushpage._options import call_of
from hushpage._results import Outcome, outcome_of
from hushpage._session import session

Inputs = Name | Sequence[Name]


def _run(job: str, inputs: Inputs, output: Name, options: Mapping[str, Any]) -> list[Outcome]:
    call = call_of(job, {**options, "output": Path(output)}, "folders")
    named = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
    call.use_inputs([Path(one) for one in named], "")
    return [outcome_of(json.loads(details)) for details, _ in session().run(call)]


def _lacks_a_part(outcome: Outcome) -> bool:
    return bool(outcome.incomplete_pages or outcome.flags)


def convert_files(
    inputs: Inputs, output: Name, **options: Unpack[ConvertFilesOptions]
) -> list[Outcome]:
    """Converts files, and folders with their subfolders, which the folder `output` mirrors."""
    return [
        outcome
        if outcome.verdict in ("failed", "skipped")
        else replace(outcome, verdict="partial" if _lacks_a_part(outcome) else "converted")
        for outcome in _run("convert", inputs, output, options)
    ]


def redact_files(
    inputs: Inputs, output: Name, **options: Unpack[RedactFilesOptions]
) -> list[Outcome]:
    """The same for redacting. A person has one placeholder in all the files.

    A result's name and path lose the values found in them, so take them from `Outcome.written`.
    """
    return _run("redact", inputs, output, options)
