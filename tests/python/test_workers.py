"""The package's sandboxed workers, in a process that may fork."""

import os
import sys

from support.docs import run
from support.pages import PROSE, picture_of, slow_pdf, text_pdf
from support.program import SITE


def test_python_has_the_limit_and_its_forks_have_workers_of_their_own():
    slow_pdf("a.pdf", "First", None)
    picture_of(text_pdf("b.pdf", PROSE)).save("scan.png")
    program = """if True:
        import hushpage, os
        pages = hushpage.convert("a.pdf", reader="text", page_timeout=3).pages
        print([page.status for page in pages], flush=True)
        first = hushpage.ocr("scan.png").text
        child = os.fork()
        same = all(hushpage.ocr("scan.png").text == first for _ in range(3))
        if child == 0:
            os._exit(0 if same else 1)
        print(same, os.waitpid(child, 0)[1], "garden" in hushpage.ocr("scan.png").text)
    """
    output = run(sys.executable, "-c", program, env=os.environ | {"PYTHONPATH": str(SITE)})
    assert output == "['complete', 'failed']\nTrue 0 True\n"
