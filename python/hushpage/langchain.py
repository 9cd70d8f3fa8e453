"""A document loader for LangChain. It needs `hushpage[langchain]`."""

from collections.abc import Iterator
from typing import Any

from langchain_core.document_loaders import BaseLoader
from langchain_core.documents import Document

from hushpage._loading import Paths, as_list, load

__all__ = ["HushpageLoader"]


class HushpageLoader(BaseLoader):
    """Files or folders, as a Document for each chunk. `options` are those of convert or redact."""

    def __init__(self, paths: Paths, *, redact: bool = False, **options: Any) -> None:  # noqa: ANN401
        self._paths, self._redacts, self._options = as_list(paths), redact, options

    def lazy_load(self) -> Iterator[Document]:
        for text, metadata in load(self._paths, self._redacts, self._options):
            yield Document(page_content=text, metadata=metadata)
