import json
from pathlib import Path

import pytest
from hushpage.langchain import HushpageLoader
from hushpage.llama_index import HushpageReader
from langchain_core.embeddings import DeterministicFakeEmbedding
from langchain_core.vectorstores import InMemoryVectorStore
from llama_index.core import MockEmbedding, SimpleDirectoryReader, VectorStoreIndex
from support.pages import PROSE, text_pdf

RULES = {"redact": True, "detector": "none"}


@pytest.fixture(autouse=True)
def _case_folder():
    Path("case").mkdir()
    Path("case/Velt.md").write_text("# Visit\n\n## People\n\nMs Nuria Velt came.")
    text_pdf("case/page.pdf", PROSE, ["Mr Oren Quill met Ms Nuria Velt."])


def test_langchain_stores_the_chunks():
    note, page = HushpageLoader("case", reader="text").load()
    assert (note.page_content, note.metadata["source"]) == ("Ms Nuria Velt came.", "case/Velt.md")
    assert note.metadata["headings"] == "Visit > People"
    assert (page.metadata["page"], page.metadata["last_page"]) == (1, 2)
    assert json.loads(page.metadata["boxes"])[-1]["page"] == 2
    documents = HushpageLoader(["case"], **RULES).load()
    store = InMemoryVectorStore.from_documents(documents, DeterministicFakeEmbedding(size=8))
    (found,) = store.similarity_search("Ms [PERSON_1] came.", k=1)
    assert found.page_content == "Ms [PERSON_1] came."
    assert "Mr [PERSON_2] met Ms [PERSON_1]." in documents[1].page_content
    assert "Velt" not in repr(documents)


def test_llama_index_reads_a_folder_with_it():
    readers = dict.fromkeys((".md", ".pdf"), HushpageReader(**RULES))
    documents = SimpleDirectoryReader(
        "case", file_extractor=readers, raise_on_error=True
    ).load_data()
    assert (len(documents), documents[0].text) == (2, "Ms [PERSON_1] came.")
    assert "Velt" not in repr(documents)
    documents = HushpageReader(reader="text").load_data("case")
    index = VectorStoreIndex.from_documents(documents, embed_model=MockEmbedding(embed_dim=8))
    assert "Ms Nuria Velt came." in [one.text for one in index.as_retriever().retrieve("who")]
