"""Where the texts of chat messages are, in the shapes of OpenAI's and Anthropic's APIs."""

import json
import re
from collections.abc import Callable, Mapping
from typing import Any, TypeVar, cast

from hushpage.errors import UsageError

Change = Callable[[str], str]
Shape = TypeVar("Shape")

# A program reads these. Any other string counts as text, so that a new member cannot leak.
_NOT_TEXT = re.compile(
    r"((tool_)?call_|tool_use_)?id|role|type|object|model|status|(finish|stop)_reason"
    r"|signature|encrypted_content|cache_control"
)
# These hold a user's own JSON, whose keys may be anything.
_OWN_JSON = ("input", "arguments", "args", "output", "response", "content")
_MEDIA = re.compile(r"(input_)?(image(_url)?|audio|file|document|video(_url)?)")


def as_data(value: Any) -> Any:  # noqa: ANN401
    """A client's object as lists and dictionaries."""
    if not hasattr(value, "model_dump"):
        return value
    # Other libraries keep a message's role in a default.
    return value.model_dump(exclude_unset=hasattr(value, "to_dict"))


def as_type_of(original: Shape, data: object) -> Shape:
    """The reverse. OpenAI's classes take what a server sent without checking it."""
    kind = cast("Any", type(original))
    if not hasattr(original, "model_dump"):
        return cast("Shape", data)
    if hasattr(original, "to_dict"):
        return cast("Shape", kind.model_construct(**cast("dict[str, Any]", data)))
    return cast("Shape", kind.model_validate(data))


def _is_own_json(key: str, value: object) -> bool:
    return key in _OWN_JSON and isinstance(value, Mapping)


def refuse_media(value: object) -> None:
    if isinstance(value, Mapping):
        if _MEDIA.fullmatch(kind := str(value.get("type"))):
            raise UsageError(
                f'a part of the type "{kind}" cannot be masked. Convert it to text, or redact it '
                "and pass allow_media=True."
            )
        value = [item for key, item in value.items() if not _is_own_json(key, item)]
    if isinstance(value, list | tuple):
        for item in value:
            refuse_media(as_data(item))


def _with_member(owner: Mapping[str, Any], key: str, change: Change) -> object:
    value = owner[key]
    if key == "name" and owner.get("role") == "user" and isinstance(value, str):
        # Its label shows it to be a name. The APIs allow no brackets or spaces there.
        name = json.loads(change(json.dumps({"name": value}, ensure_ascii=False)))["name"]
        return re.sub(r"\s", "_", re.sub(r"[\[\]]", "", name))
    if key == "name" or _NOT_TEXT.fullmatch(key):
        return value
    if _is_own_json(key, value):
        return json.loads(change(json.dumps(value, ensure_ascii=False)))
    return with_texts(value, change)


def with_texts(value: object, change: Change) -> Any:  # noqa: ANN401
    """A copy as plain data, in which each text has gone through `change`."""
    value = as_data(value)
    if isinstance(value, str):
        return change(value)
    if isinstance(value, list | tuple):
        return [with_texts(item, change) for item in value]
    if isinstance(value, Mapping):
        if _MEDIA.fullmatch(str(value.get("type"))):
            return value
        return {key: _with_member(value, key, change) for key in value}
    if value is None or isinstance(value, int | float):
        return value
    raise TypeError(f"a message cannot hold a value of the type {type(value).__name__}")
