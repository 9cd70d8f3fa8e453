"""The process has one session, which holds the models that its jobs have loaded."""

from hushpage.lib import _native

_session = _native.Session()


def session() -> _native.Session:
    return _session


def unload() -> None:
    """Frees the models, once the jobs that are running have ended."""
    global _session
    _session = _native.Session()
