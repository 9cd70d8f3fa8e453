import pytest
from support.server import TINY_MODELS, serving


@pytest.fixture(scope="package")
def server():
    with serving(*TINY_MODELS) as running:
        yield running


@pytest.fixture(scope="package")
def rules_server():
    with serving("--reader", "text", "--detector", "none") as running:
        yield running
