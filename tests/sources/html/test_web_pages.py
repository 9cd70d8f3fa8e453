"""HTML is written anew from allowed tags, and converts as Markdown, CSV and text do."""

import base64
import json
import re
from pathlib import Path

import pytest
from docling_core.types.doc import DoclingDocument
from support.office import decoded, picture_with, redacted
from support.program import convert, hushpage
from support.text import RULES


def after(page, code=0):
    Path("a.html").write_text(page)
    return redacted("a.html", code=code)[0].read_text()


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("<p>A &amp; <b>b</b><br>c<ul><li>d<li>e</ul>", None),
        ("a <Nuria> b < c <a@b", "a <span> b &lt; c &lt;a@b"),
        ("a<script>Zq</script><!-- Zq --><template>Zq</template><meta name=a content=Zq>b", "ab"),
        ("<p onclick=Zq data-a=Zq class=Zq id=Zq title=Zq align=left>a", '<p align="left">a'),
        ("<a href='https://example.org/Zq'>a</a><img src=//Zq>", '<a href="#">a</a><img>'),
        ("<p hidden>Zq<p style='DISPLAY : none !important'><b>Zq</b><p>a", "<p>a"),
        ("<style>.x, #y {display:none}</style><i class='w x'>Zq</i><i id=y>Zq</i>a", "a"),
        ("<style>p .x {display:none}</style><i class=x>a</i><p><b><i class=x>Zq", "<i>a</i><p><b>"),
        ("<p style='visibility:hidden'>Zq<b style='visibility:visible'>a", "<p><b>a"),
        (
            "<p style='background:black'>Zq<p style='color:#fff'>Zq",
            '<p style="background:black"><p style="color:#fff">',
        ),
        ("<p style='color:white;background:url(a)'>a", '<p style="color:gray">a'),
        (
            "<p style='font-family:Georgia;color:zq'>Mrs Georgia Brown",
            '<p style="font-family:georgia">Mrs [PERSON_1]',
        ),
        ("<p>4 Elm Road<p>Edinburgh<p>EH7 4AA", "<p>[ADDRESS_1]<p><p>"),
        (
            "<div style='font-size:0'>Zq<b style='font-size:9px'>a</b></div>",
            '<div style="font-size:0"><b style="font-size:9px">a</b></div>',
        ),
        ("<style>p {color:red; background:url(Zq)}</style><p>a", '<p style="color:red">a'),
        ("<input type=hidden value=Zq><input value=a>", '<input value="a">'),
        ("wren@exa<span hidden>x</span>mple.org", "[EMAIL_1]"),
        ("<b class=dob>14.3.1984</b>", '<b class="dob">[BIRTH_DATE_1]</b>'),
    ],
)
def test_only_what_is_allowed_is_written(page, expected):
    assert after(page) == (expected or page)


def test_a_picture_within_the_page_is_redacted():
    data = base64.b64encode(picture_with("Please write to edda@example.org soon")).decode()
    (written,) = re.findall('base64,([^"]*)', after(f"<img src='data:image/png;base64,{data}'>"))
    text = decoded(base64.b64decode(written))
    assert ("Please write" in text, "edda" in text) == (True, False)


def test_a_drawing_with_text_is_named():
    assert after("a<svg><text>Zq</text></svg>", code=6) == "a"


def test_offsets_are_those_of_the_file():
    page = "<!-- é --><p class=x onclick=y>é < wren@example.org<i hidden>x</i>"
    Path("a.html").write_text(page)
    (found,) = json.loads(hushpage("scan", "a.html", *RULES).stdout)["findings"]
    assert page[found["start"] : found["end"]] == "wren@example.org"


MARKDOWN = "# Plan\n\n## Beds\n\nSee [this](https://example.org) **now**\n\n- Dig\n    - Deep"
TABLE = "| Bed   |   Sum |\n|-------|-------|\n| North |     3 |"


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.md", f"{MARKDOWN}\n\n{TABLE}", f"{MARKDOWN}\n\n{TABLE}"),
        (
            "a.html",
            "<table><tr><td><h1>Plan</h1><section><h2>Beds</h2>See <a href='https://example.org'>"
            "this</a> <b>now</b></section><ul><li>Dig<ul><li>Deep</ul></ul></table></body>After",
            f"{MARKDOWN}\n\nAfter",
        ),
        ("a.csv", 'Yield\n\nBed;Sum\n"North";3\n', f"Yield\n\n{TABLE}"),
        (
            "b.html",
            "Yes<blockquote>No<br>10<sup>6</sup></blockquote>",
            "Yes\n\n&gt; No  \n&gt; 10⁶",
        ),
        ("b.md", "3. Third\n4. Fourth", "3. Third\n4. Fourth"),
        ("a.txt", "One\r\nline\r\n\r\n# Two", "One  \nline\n\n\\# Two"),
    ],
)
def test_text_files_convert(name, content, expected):
    Path(name).write_text(content)
    assert convert(name).stdout.strip() == expected
    assert DoclingDocument.model_validate_json(convert(name, "--to", "json").stdout).texts
