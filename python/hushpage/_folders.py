"""The jobs on many files. One file's failure is its own outcome, and the others go on."""

import json
import os
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from hushpage._option_types import ConvertFilesOptions, Name, RedactFilesOptions
from hushpage._options import call_of
from hushpage._results import Outcome, outcome_of
from hushpage._session import session
from hushpage.errors import IncompleteWarning

Inputs = Name | Sequence[Name]


def paths_of(inputs: Inputs, output: Name) -> list[Path]:
    paths = [Path(one) for one in ([inputs] if isinstance(inputs, str | os.PathLike) else inputs)]
    for folder in filter(Path.is_dir, paths):
        for inner in filter(Path.is_dir, folder.iterdir()):
            if not inner.name.startswith(".") and inner.resolve() != Path(output).resolve():
                message = f'the subfolder "{inner}" is left out'
                warnings.warn(message, IncompleteWarning, stacklevel=3)
    return paths


def convert_files(
    inputs: Inputs, output: Name, **options: Unpack[ConvertFilesOptions]
) -> list[Outcome]:
    """Converts files and folders into the folder `output`."""
    call = call_of("convert", {**options, "output": Path(output)}, "folders")
    call.use_inputs(paths_of(inputs, output))
    return [outcome_of(data) for data in json.loads(session().convert_inputs(call))]


def redact_files(
    inputs: Inputs, output: Name, **options: Unpack[RedactFilesOptions]
) -> list[Outcome]:
    """Redacts them into the folder `output`. A person has one placeholder in all of them."""
    call = call_of("redact", {**options, "output": Path(output)}, "folders")
    call.use_inputs(paths_of(inputs, output))
    return [outcome_of(json.loads(details)) for details, _ in session().run(call)]
