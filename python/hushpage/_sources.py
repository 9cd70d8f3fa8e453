"""Whatever stands for a file, as a name and, unless that is its path, its bytes."""

import io
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Protocol, TypeAlias, cast

from hushpage.errors import InputError, UsageError

if TYPE_CHECKING:
    from PIL.Image import Image


class Array(Protocol):
    @property
    def __array_interface__(self) -> Any: ...  # noqa: ANN401


Source: TypeAlias = (
    "str | os.PathLike[str] | bytes | bytearray | memoryview | BinaryIO | Image | Array"
)


def _encode(source: "Image | Array") -> tuple[str, bytes]:
    from PIL import Image, ImageOps, ImageSequence  # Most jobs need not wait for it.

    try:
        image = source if isinstance(source, Image.Image) else Image.fromarray(source)
    except (TypeError, ValueError) as error:
        raise UsageError(f"an array must be rows of 8-bit grey, RGB or RGBA: {error}") from None
    if image.mode in ("F", "I"):
        raise UsageError("an image's values must be unsigned, of 8 or 16 bits")
    if 0 in image.size:
        raise UsageError("the image has no pixels")
    place, frames = image.tell(), []
    for frame in ImageSequence.Iterator(image):
        upright = ImageOps.exif_transpose(frame)
        is_plain = upright.mode in ("1", "L", "LA", "RGB", "RGBA") or "I;16" in upright.mode
        frames.append(upright if is_plain else upright.convert("RGBA"))
    image.seek(place)
    file = io.BytesIO()
    resolution = {"dpi": image.info["dpi"]} if "dpi" in image.info else {}
    if len(frames) > 1:
        frames[0].save(file, "TIFF", save_all=True, append_images=frames[1:], **resolution)
        return "image.tiff", file.getvalue()
    frames[0].save(file, "PNG", compress_level=1, **resolution)
    return "image.png", file.getvalue()


def open_source(source: Source, name: str | None) -> tuple[Path, bytes | None]:
    if isinstance(source, str | os.PathLike):
        # It may be the text itself, which no message should repeat.
        if isinstance(source, str) and len(source.split()) > 2 and not os.path.lexists(source):
            raise InputError("there is no file of that name. Pass text itself as text=.")
        return Path(source).absolute() if source == "-" else Path(source), None
    if isinstance(source, bytes | bytearray | memoryview):
        return Path(name or "input"), bytes(source)
    if hasattr(source, "read"):
        content = source.read()
        if not isinstance(content, bytes):
            raise UsageError("a file must be opened in binary mode")
        return Path(name or str(getattr(source, "name", "input"))), content
    if not hasattr(type(source), "__array_interface__"):
        raise TypeError(f"a file cannot be of the type {type(source).__name__}")
    usual_name, content = _encode(cast("Array", source))
    return Path(name or usual_name), content
