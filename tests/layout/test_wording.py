"""What the default reader makes of type and marks. None of these pages needs a model."""

import pytest
from support.pages import HEIGHT, PROSE, drawn_pdf, markdown_of, read, text_pdf, write_lines
from support.pdfs import stream, write_pdf


@pytest.fixture(autouse=True)
def _without_a_model(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")


def write_parts(canvas, parts, top=50):
    """Each part is its text, font, size and rise."""
    text = canvas.beginText(30, HEIGHT - top)
    for words, font, size, rise in parts:
        text.setFont(font, size)
        text.setRise(rise)
        text.textOut(words)
    canvas.drawText(text)


def plain(words, font="Helvetica"):
    return (words, font, 12, 0)


def raised(words, rise=5):
    return (words, "Helvetica", 8, rise)


def test_a_raised_or_lowered_figure_keeps_its_value():
    parts = [
        plain("Up to 10"),
        raised("-3"),
        plain(" on the 2"),
        raised("nd"),
        plain(" day, or 101"),
    ]
    path = drawn_pdf(lambda canvas: write_parts(canvas, [*parts, raised("2", -3)]))
    assert markdown_of(path) == "Up to 10⁻³ on the 2nd day, or 101₂"


@pytest.mark.parametrize(
    ("end", "start", "word"),
    [
        ("commit-", "tee", "committee"),
        ("well-", "known", "well-known"),
        ("high-", "est", "highest"),
        ("door-", "to-door", "door-to-door"),
        ("pre-", "and post-frost", "pre- and post-frost"),
        ("rain-", "fed", "rain-fed"),
        ("COVID-", "19", "COVID-19"),
        ("https://example.org/seed-", "list", "https://example.org/seed-list"),
    ],
)
def test_a_hyphen_stays_only_if_it_is_the_words_own(end, start, word):
    lines = [f"The rain-fed beds were shown to us by the {end}", f"{start} and then we left."]
    assert f"by the {word} and then" in markdown_of(text_pdf("a.pdf", lines))


def test_line_numbers_do_not_cut_sentences():
    lines = [*PROSE[:2], "to mend the water pipe before the first frost,", "and to lock the shed."]

    def draw(canvas):
        write_lines(canvas, lines, x=50)
        write_lines(canvas, ["41", "42", "43", "44"], x=20)

    assert markdown_of(drawn_pdf(draw)).split() == " ".join(lines).split()


def test_a_drop_capital_joins_its_word():
    def draw(canvas):
        write_lines(canvas, ["M"], top=66, size=36)
        write_lines(canvas, ["embers agreed to plant beans along the fence,", PROSE[2]], x=62)
        write_lines(canvas, ["but nobody offered to dig."], top=82.4)

    assert markdown_of(drawn_pdf(draw)).startswith(
        "Members agreed to plant beans along the fence, and"
    )


def test_check_boxes_keep_their_state():
    def draw(canvas):
        for index, label in enumerate(["Beans", "Leeks", "Kale", "Peas"]):
            write_lines(canvas, [label], x=50, top=50 + 20 * index)
        canvas.acroForm.checkbox(x=30, y=HEIGHT - 51, size=11, checked=True)
        canvas.acroForm.checkbox(x=30, y=HEIGHT - 71, size=11)
        for y in (HEIGHT - 91, HEIGHT - 111):
            canvas.rect(30, y, 10, 10)
        canvas.line(31, HEIGHT - 110, 39, HEIGHT - 102)

    assert markdown_of(drawn_pdf(draw)) == "- [x] Beans\n\n- [ ] Leeks\n\n- [ ] Kale\n\n- [x] Peas"


def test_what_is_struck_out_does_not_read_as_if_it_stood():
    def draw(canvas):
        write_lines(canvas, ["Dogs are not allowed."])
        left = 30 + canvas.stringWidth("Dogs are ")
        canvas.line(left, HEIGHT - 46.5, left + canvas.stringWidth("not"), HEIGHT - 46.5)
        canvas.line(30, HEIGHT - 52, 58, HEIGHT - 52)

    path = drawn_pdf(draw)
    assert markdown_of(path) == "Dogs are ~~not~~ allowed."
    assert read(path) == "Dogs are [struck out: not] allowed."


def test_links_and_emphasis_stay():
    def draw(canvas):
        never, wet = plain("never", "Helvetica-Bold"), plain("wet", "Helvetica-Oblique")
        write_parts(canvas, [plain("Rules*: "), never, plain(" dig when "), wet, plain(".")])
        canvas.linkURL("https://example.org/rules", (30, HEIGHT - 53, 60.5, HEIGHT - 39))

    assert markdown_of(drawn_pdf(draw)) == (
        "[Rules](https://example.org/rules)\\*: **never** dig when *wet*."
    )


def test_lists_nest():
    def draw(canvas):
        for index, (x, item) in enumerate(
            [(30, "1. Beds"), (50, "• North"), (50, "• South"), (30, "2. Shed")]
        ):
            write_lines(canvas, [item], x=x, top=50 + 16 * index)

    assert read(drawn_pdf(draw)) == "1. Beds\n    - North\n    - South\n2. Shed"


def test_code_keeps_its_lines_and_indents():
    code = ["def dig(bed):", "    if bed.wet:", "        return None"]

    def draw(canvas):
        write_lines(canvas, PROSE)
        write_lines(canvas, code, top=130, font="Courier")

    assert read(drawn_pdf(draw)).endswith("\n".join(code))


def test_a_caption_and_a_bold_sentence_are_no_headings():
    def draw(canvas):
        write_lines(canvas, PROSE)
        for index, line in enumerate(["Figure 2: Beds by size", "Keep the gate shut.", "Watering"]):
            write_lines(canvas, [line], top=120 + 30 * index, font="Helvetica-Bold")
        write_lines(canvas, PROSE, top=200)

    lines = markdown_of(drawn_pdf(draw)).splitlines()
    assert [line for line in lines if line.startswith("#")] == ["## Watering"]


@pytest.mark.parametrize(
    ("colour", "cover", "shown"),
    [(0, b"", True), (1, b"", False), (0, b"1 g 0 0 200 100 re f", False)],
)
def test_text_in_a_missing_font_is_kept_unless_it_is_hidden(colour, cover, shown):
    font = (
        b"<</Type/Font/Subtype/Type0/BaseFont/Absent/Encoding/UniJIS-UCS2-H/DescendantFonts[<</Type/Font"
        b"/Subtype/CIDFontType0/BaseFont/Absent/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)"
        b"/Supplement 2>>/FontDescriptor<</Type/FontDescriptor/FontName/Absent/Flags 4/Ascent 880"
        b"/Descent -120/FontBBox[0 -120 1000 880]>>>>]>>"
    )
    content = b"%d g BT /F 14 Tf 20 50 Td <65E5672C8A9E> Tj ET %s" % (colour, cover)
    write_pdf(
        "a.pdf", [(b"/MediaBox[0 0 200 100]/Resources<</Font<</F %s>>>>" % font, stream(content))]
    )
    assert ("日本語" in markdown_of("a.pdf")) == shown


def test_a_ligature_of_two_equal_letters_keeps_both():
    font = b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"
    content = b"BT /F 12 Tf 20 50 Td (sta) Tj /Span<</ActualText(ff)>>BDC (H) Tj EMC ( only) Tj ET"
    write_pdf("a.pdf", [(b"/Resources<</Font<</F %s>>>>" % font, stream(content))])
    assert markdown_of("a.pdf") == "staff only"


def test_a_browsers_ticked_box_and_radio_buttons():
    def draw(canvas):
        for index, label in enumerate(["Signed", "Basic", "Premium"]):
            write_lines(canvas, [label], x=50, top=50 + 20 * index)
        for y in (HEIGHT - 66, HEIGHT - 86):
            canvas.circle(35, y, 5)
        canvas.setFillColorRGB(0, 0.46, 1)
        canvas.circle(35, HEIGHT - 86, 3, stroke=0, fill=1)
        canvas.roundRect(30, HEIGHT - 51, 10, 10, 1.5, stroke=0, fill=1)
        canvas.setStrokeGray(1)
        canvas.line(32, HEIGHT - 49, 38, HEIGHT - 43)

    assert markdown_of(drawn_pdf(draw)) == "- [x] Signed\n\n- [ ] Basic\n\n- [x] Premium"
