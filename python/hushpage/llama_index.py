"""A reader for LlamaIndex. It needs `hushpage[llama-index]`."""

from collections.abc import Iterator, Mapping
from typing import Any

from llama_index.core.readers.base import BaseReader
from llama_index.core.schema import Document

from hushpage._loading import Paths, as_list, load

__all__ = ["HushpageReader"]

_NOT_FOR_MODELS = ["boxes", "chunk", "last_page"]
_NAMES_FILE = ("file_name", "file_path")


class HushpageReader(BaseReader):
    """Files or folders, as a Document for each chunk. `options` are those of convert or redact."""

    def __init__(self, *, redact: bool = False, **options: Any) -> None:  # noqa: ANN401
        self._redacts, self._options = redact, options

    def lazy_load_data(
        self, file: Paths, extra_info: Mapping[str, Any] | None = None
    ) -> Iterator[Document]:
        # SimpleDirectoryReader gives the file's own name, which may be a person's.
        extra = {
            key: value
            for key, value in (extra_info or {}).items()
            if not (self._redacts and key in _NAMES_FILE)
        }
        for text, metadata in load(as_list(file), self._redacts, self._options):
            yield Document(
                text=text,
                metadata=extra | metadata,
                excluded_embed_metadata_keys=list(_NOT_FOR_MODELS),
                excluded_llm_metadata_keys=list(_NOT_FOR_MODELS),
            )
