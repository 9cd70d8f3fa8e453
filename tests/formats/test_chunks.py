import json
import random
import re
from pathlib import Path

import docx
from support.pages import PROSE, text_pdf
from support.program import convert, hushpage

RULES = ("--detector", "none")


def parsed(lines):
    return [json.loads(line) for line in lines.splitlines()]


def chunks_of(path, *options):
    return parsed(convert(path, "--reader", "text", "--to", "chunks", *options).stdout)


def chunks_of_markdown(text, *options):
    Path("a.md").write_text(text)
    return chunks_of("a.md", *options)


def test_a_chunk_has_its_headings_and_no_heading_is_lost():
    chunks = chunks_of_markdown("One.\n\n# A\n\n## B\n\nTwo.\n\nThree.\n\n## C\n\n## D\n\n- x\n- y")
    assert [(chunk["headings"], chunk["text"]) for chunk in chunks] == [
        ([], "One."),
        (["A", "B"], "Two.\n\nThree."),
        (["A"], "C"),
        (["A", "D"], "- x\n- y"),
    ]
    assert [(one["version"], one["document"], one["index"]) for one in chunks[:2]] == [
        (1, "a", 0),
        (1, "a", 1),
    ]


def test_a_chunk_has_its_pages_and_boxes():
    chunks = chunks_of(text_pdf("a.pdf", PROSE, ["The last page."]), "--chunk-size", 100)
    assert (chunks[0]["pages"], chunks[-1]["pages"]) == ([1], [2])
    (place,) = chunks[-1]["boxes"]
    left, top, right, bottom = place["box"]
    assert (place["page"], 0 < left < right < 300, 0 < top < bottom < 200) == (2, True, True)


def test_a_table_is_cut_between_rows_under_its_header():
    header = "| Item | Price |\n|---|---|"
    rows = [f"| Part {number} | {number}.50 |" for number in range(40)]
    chunks = chunks_of_markdown("\n".join([header.replace("---", "-"), *rows]), "--chunk-size", 120)
    assert len(chunks) > 5 and all(chunk["text"].startswith(header) for chunk in chunks)
    assert [row for chunk in chunks for row in chunk["text"].splitlines()[2:]] == rows


def test_the_rows_of_a_table_over_pages_have_their_own_page(corpus):
    chunks = chunks_of(corpus / "../cases/other/manual.pdf", "--chunk-size", 400)
    pages_by_table = {}
    for chunk in chunks:
        if chunk["text"].startswith("|"):
            pages_by_table.setdefault(chunk["items"][0], []).append(chunk["pages"])
    pages = max(pages_by_table.values(), key=len)
    assert pages == sorted(pages) and len(pages[0]) == len(pages[-1]) == 1 and pages[0] != pages[-1]


def test_every_word_stays_in_order_within_any_limit():
    chance, numbers = random.Random(21), iter(range(10**6))

    def words(most):
        count = chance.randint(1, most)
        return " ".join(
            f"w{next(numbers)}{chance.choice(['', '', 'é', '.'])}" for _ in range(count)
        )

    def table():
        rows = [f"| {words(30)} | {words(2)} |" for _ in range(chance.randint(1, 9))]
        return "\n".join(["| a | b |", "|---|---|", *rows])

    makers = [
        lambda: words(200),
        lambda: "\n".join(f"- {words(30)}" for _ in range(4)),
        lambda: f"```\n{words(9)}\n{words(50)}\n```",
        lambda: "字" * 300,
        table,
    ]
    for size in (20, 57, 200, 1500):
        text = "\n\n".join(chance.choice(makers)() for _ in range(40))
        texts = [chunk["text"] for chunk in chunks_of_markdown(text, "--chunk-size", size)]
        assert all(0 < len(one) <= size for one in texts)
        assert re.findall(r"w\d+|字", " ".join(texts)) == re.findall(r"w\d+|字", text)


def test_files_of_every_kind_are_redacted_into_chunks():
    Path("case").mkdir()
    text_pdf("case/page.pdf", ["Please write to Ms Nuria Velt about the garden."])
    Path("case/table.csv").write_text("name,plot\nNuria Velt,4\n")
    letter = docx.Document()
    letter.add_heading("For Nuria Velt", 1)
    letter.add_paragraph("Her plot is ready.")
    letter.save("case/Velt.docx")
    hushpage("redact", "case", *RULES, "--to", "chunks", "-o", "out")
    word, page, table = (parsed(path.read_text()) for path in sorted(Path("out").iterdir()))
    assert (word[0]["headings"], word[0]["text"]) == (["For [PERSON_1]"], "Her plot is ready.")
    assert ("Ms [PERSON_1] about" in page[0]["text"], page[0]["pages"]) == (True, [1])
    assert table[0]["text"].endswith("| [PERSON_1] | 4 |")
    assert "Velt" not in json.dumps([word, page, table])
    hushpage("redact", "case", *RULES, "--to", "chunks", "-o", "out", "--skip-existing")
    hushpage("redact", "case/table.csv", *RULES, "--to", "pdf,chunks", "-o", "both")
    assert sorted(path.name for path in Path("both").iterdir()) == [
        "table.redacted.chunks.jsonl",
        "table.redacted.csv",
    ]


def test_redacted_markdown_can_mark_its_pages():
    pages = text_pdf("a.pdf", ["One page."], ["Another page."])
    done = hushpage("redact", pages, *RULES, "--to", "md", "--page-break", "<!-- page -->")
    assert done.stdout == "One page.\n\n<!-- page -->\n\nAnother page."
