"""Open WebUI's own loader, set up as docs/server.md says."""

import ast
import logging
import os
from pathlib import Path

import pytest
import requests
from langchain_core.documents import Document
from support.docs import recipe_variables
from support.pages import text_pdf
from support.program import ROOT
from support.server import serving


def loader_class():
    """Without the rest of its module, which imports the whole application."""
    module = ast.parse((ROOT / "build/open-webui/loaders.py").read_text())
    module.body = [node for node in module.body if getattr(node, "name", "") == "DoclingLoader"]
    names = {"os": os, "requests": requests, "Document": Document, "log": logging.getLogger()}
    names["AIOHTTP_CLIENT_SESSION_SSL"] = True
    exec(compile(module, "loaders.py", "exec"), names)
    return names["DoclingLoader"]


def test_it_gets_pages_or_the_cause_of_a_failure():
    with serving("--reader", "text", env=os.environ | {"HUSHPAGE_TOKEN": "sesame"}) as server:
        recipe = recipe_variables("DOCLING", server)

        def load(path):
            url, key = recipe["DOCLING_SERVER_URL"], recipe["DOCLING_API_KEY"]
            return loader_class()(url, key, str(path)).load()

        pages = load(text_pdf("a.pdf", ["One page."], [], ["Another page."]))
        assert [(page.metadata["page"], page.page_content) for page in pages] == [
            (0, "One page."),
            (2, "Another page."),
        ]
        Path("old.rtf").write_text("{\\rtf1 Hello}")
        with pytest.raises(Exception, match="it is an RTF document"):
            load("old.rtf")
