"""A folder as a Ray Data job. Every machine must see the two folders under the same paths."""

import json
import logging
import pickle
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Unpack

import ray
import ray.data

from hushpage._folders import convert_files
from hushpage._option_types import ConvertOptions, Name, RedactOptions
from hushpage._options import exact_call, with_environment
from hushpage._results import Outcome, outcome_of
from hushpage._session import session
from hushpage.errors import Error, InputError, PasswordError, UsageError
from hushpage.lib import _native

__all__ = ["convert_folder", "redact_folder"]

_MOST_ATTEMPTS = 3
_log = logging.getLogger("hushpage")

_Options = Mapping[str, Any]
_Values = list[tuple[str, str]]


@dataclass
class _Result:
    outcomes: list[Outcome] = field(default_factory=list)
    values: _Values = field(default_factory=list)


_Work = Callable[[list[Path]], _Result]


def _convert(source: Path, output: Path, options: _Options, group: list[Path]) -> _Result:
    mirror = output / group[0].parent.relative_to(source)
    return _Result(convert_files(group, mirror, existing="skip", **options))


def _survey(options: _Options, group: list[Path]) -> _Result:
    """Redacts in memory, for the values alone."""
    result = _Result()
    for path in group:
        call = exact_call("redact", "one_file", {**options, "to": "text"})
        call.list_values()
        try:
            call.add_file(path, None, b"")
        except InputError as error:
            result.outcomes.append(Outcome(path, "failed", error=error))
            continue
        ((details, _),) = session().run(call)
        result.outcomes.append(outcome_of(json.loads(details) | {"file": path}))
        result.values += dict.fromkeys(call.values)
    return result


def _redacting(inputs: list[Path], source: Path, output: Path, options: _Options) -> _native.Call:
    call = exact_call("redact", "folders", {**options, "output": output, "existing": "skip"})
    call.use_inputs(inputs, source)
    return call


@dataclass
class _Redacting:
    source: Path
    output: Path
    options: _Options
    values: _Values

    @cached_property
    def _known(self) -> _native.Known:
        """Made once in each worker, since there are as many values as all the files hold."""
        return _native.Known(self.values)

    def __call__(self, group: list[Path]) -> _Result:
        call = _redacting(group, self.source, self.output, self.options)
        call.know(self._known)
        return _Result([outcome_of(json.loads(details)) for details, _ in session().run(call)])


class _Attempts:
    def __init__(self) -> None:
        self._counts: Counter[int] = Counter()

    def begin(self, index: int) -> int:
        self._counts[index] += 1
        return self._counts[index]


class _Worker:
    """An actor. Its process keeps the models that its first file loads."""

    def __init__(self, plan: "ray.ObjectRef[Any]", attempts: Any) -> None:  # noqa: ANN401
        self._work, self._groups = ray.get(plan)
        self._attempts = attempts

    def __call__(self, row: dict[str, Any]) -> dict[str, Any]:
        index = int(row["id"])
        group = self._groups[index]
        # Ray would start a file that kills its worker again and again.
        if ray.get(self._attempts.begin.remote(index)) > _MOST_ATTEMPTS:
            error = Error(f"its worker died {_MOST_ATTEMPTS} times")
            result = _Result([Outcome(path, "failed", error=error) for path in group])
        else:
            result = self._work(group)
        return {"id": index, "result": pickle.dumps(result)}


def _spread(work: _Work, files: Iterable[Path], workers: int | None, threads: int) -> _Result:
    # Neighbours of one stem go together, since the names of their results depend on each other.
    by_stem = defaultdict(list)
    for path in files:
        by_stem[path.parent, path.stem].append(path)
    groups = list(by_stem.values())
    whole = _Result()
    if not groups:
        return whole
    attempts = ray.remote(num_cpus=0, max_restarts=-1, max_task_retries=-1)(_Attempts).remote()
    most = workers or max(int(ray.cluster_resources().get("CPU", 0)) // threads, 1)
    rows = ray.data.from_items(
        [{"id": index} for index in range(len(groups))], override_num_blocks=len(groups)
    ).map(
        _Worker,
        fn_constructor_args=(ray.put((work, groups)), attempts),
        compute=ray.data.ActorPoolStrategy(
            size=min(most, len(groups)), max_tasks_in_flight_per_actor=1
        ),
        num_cpus=threads,
    )
    for row in sorted(rows.take_all(), key=lambda row: row["id"]):
        result = pickle.loads(row["result"])
        whole.outcomes += result.outcomes
        whole.values += result.values
    return whole


def _prepare(
    job: str, source: Name, output: Name, options: _Options
) -> tuple[Path, Path, dict[str, Any]]:
    source, output = Path(source).resolve(), Path(output).resolve()
    if not source.is_dir():
        raise InputError(f'"{source}" is not a folder')
    if source == output:
        raise UsageError("the results need a folder of their own")
    for name in ("vault", "report", "findings"):
        if options.get(name):
            raise UsageError(f'workers cannot share the option "{name}"')
    threads = options.get("threads") or options.get("num_threads") or 1
    return source, output, with_environment(job, options) | {"threads": threads}


def _reported(outcomes: Iterable[Outcome]) -> list[Outcome]:
    ordered = sorted(outcomes, key=lambda outcome: outcome.file)
    for outcome in ordered:
        if outcome.error:
            _log.warning("%s was passed over: %s", outcome.file, outcome.error)
        elif outcome.incomplete_pages or outcome.flags:
            _log.warning("%s: a person should look", outcome.file)
    return ordered


def convert_folder(
    source: Name,
    output: Name,
    *,
    workers: int | None = None,
    **options: Unpack[ConvertOptions],
) -> list[Outcome]:
    """Converts the files below `source` that have no result in `output` yet.

    Each worker takes `threads` CPUs (by default 1), and by default there are as many as fit.
    """
    source, output, named = _prepare("convert", source, output, options)
    listed = _native.list_folder(source, output)
    unread = [Outcome(path, "failed", error=InputError(why)) for path, why in listed if why]
    files = [path for path, why in listed if not why]
    work = partial(_convert, source, output, named)
    return _reported(unread + _spread(work, files, workers, named["threads"]).outcomes)


def redact_folder(
    source: Name, output: Name, *, workers: int | None = None, **options: Unpack[RedactOptions]
) -> list[Outcome]:
    """The same for redacting. Placeholders are hashes keyed by the passphrase.

    Every file is read twice, so that a name which only one file shows goes from all of them.
    """
    source, output, named = _prepare(
        "redact", source, output, {**options, "hash_placeholders": True}
    )
    if not named.get("passphrase"):
        raise PasswordError("workers agree on placeholders by a passphrase. Pass passphrase=.")
    spread = partial(_spread, workers=workers, threads=named["threads"])
    planned = session().plan_redaction(_redacting([source], source, output, named))
    listed = (outcome_of(json.loads(data)) for data, _ in planned)
    # A PDF's attachments, whose paths name no file, come with their PDF.
    outcomes = {one.file: one for one in listed if one.file.parent.is_dir()}
    done = [path for path, outcome in outcomes.items() if outcome.verdict == "skipped"]

    surveyed = spread(partial(_survey, named), sorted(set(outcomes) - set(done)))
    outcomes |= {outcome.file: outcome for outcome in surveyed.outcomes}
    if any(not outcome.error for outcome in surveyed.outcomes):
        # The finished files' names must go from the others. Their own results are checked against
        # the new names, and flagged if they would now differ.
        known = sorted({*surveyed.values, *spread(partial(_survey, named), done).values})
        stems = {(path.parent, path.stem) for path, one in outcomes.items() if not one.error}
        files = [path for path in outcomes if (path.parent, path.stem) in stems]
        redacted = spread(_Redacting(source, output, named, known), files)
        outcomes |= {outcome.file: outcome for outcome in redacted.outcomes}
    return _reported(outcomes.values())
