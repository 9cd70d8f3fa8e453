import itertools
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont
from support.program import ROOT, convert, hushpage, noise
from support.text import lines_of

QWEN = ROOT / "tests/data/tiny-qwen3.5"
# The tiny checkpoint never ends an answer, so each is partial: exit code 6.
BINA = ("--reader", QWEN, "--max-tokens", 6)


def printed(path, text="Garden water 2468"):
    image = Image.new("RGB", (460, 70), "white")
    ImageDraw.Draw(image).text((20, 10), text, font=ImageFont.load_default(42), fill="black")
    image.save(path)
    return path


def test_tesseract_is_the_default_and_gives_words_with_boxes():
    assert hushpage("ocr", printed("a.png")).stdout == "Garden water 2468\n"
    (line,) = lines_of("ocr", "a.png", "--json", "--lang", "eng")
    assert (line["stop"], line["bucket"], line["tokens"]) == ("end", None, [])
    assert [word["text"] for word in line["words"]] == ["Garden", "water", "2468"]
    assert line["words"][0]["box"] == pytest.approx([22, 21, 157, 52], abs=8)


def test_tesseract_converts_a_pdf():
    assert (
        "Heating"
        in convert(ROOT / "samples/letter.pdf", "--reader", "tesseract", "--lang", "eng").stdout
    )


def test_missing_language_data_names_its_package():
    error = hushpage("ocr", printed("a.png"), "--lang", "eng+chi_tra_vert", code=5).stderr
    assert "tesseract-ocr-chi-tra-vert" in error


def test_persian_comes_in_logical_order_with_its_direction(corpus):
    markdown = convert(
        corpus / "bundle/persian_letter.pdf", "--reader", "tesseract", "--lang", "fas", code=6
    ).stdout  # Some of its numbers stay unread.
    truth = json.loads((corpus / "bundle/persian_letter.truth.json").read_text())["pages"][0][
        "text"
    ].split()
    assert markdown.startswith('<div dir="rtl">')
    assert sum(f"{a} {b}" in markdown for a, b in itertools.pairwise(truth)) > len(truth) / 3


def test_files_go_to_a_folder_and_one_failure_stops_no_other():
    Path("in").mkdir()
    printed("in/a.png")
    Path("in/b.png").write_text("no image")
    assert "b.png" in hushpage("ocr", "in", "-o", "out", code=6).stderr
    assert [path.read_text() for path in Path("out").iterdir()] == ["Garden water 2468\n"]
    assert "already exists" in hushpage("ocr", "in/a.png", "-o", "out", code=2).stderr


def test_a_prepared_tensor_reads_as_its_image_does():
    image = noise(1024, 128)
    image.save("a.png")
    values = (np.asarray(image) * (1 / 255)).astype("<f4") * 2 - 1
    patches = values.reshape(4, 2, 16, 32, 2, 16, 3).transpose(0, 3, 1, 4, 6, 2, 5)
    np.stack([patches, patches], axis=5).tofile("a.f32")
    (ours,) = lines_of("ocr", "a.png", *BINA, "--json", code=6)
    assert (ours["bucket"], ours["stop"], len(ours["tokens"])) == ("1024x128", "token_limit", 6)
    assert lines_of(
        "ocr", "--pixel-values", "a.f32", "--bucket", "1024x128", *BINA, "--json", code=6
    ) == [ours | {"file": "a.f32"}]


def test_the_strict_entry_refuses_before_any_model_is_sought():
    strict = ("ocr", "--pixel-values", "a.f32", "--reader", "no-such-model")
    np.full((512, 1536), 3, "<f4").tofile("a.f32")
    assert "--bucket" in hushpage(*strict, code=2).stderr
    assert "one of: 1024x128" in hushpage(*strict, "--bucket", "9x9", code=2).stderr
    assert "takes 6291456" in hushpage(*strict, "--bucket", "1024x256", code=3).stderr
    assert "from -1 to 1" in hushpage(*strict, "--bucket", "1024x128", code=3).stderr


@pytest.mark.parametrize("geometry", ["buckets", "natural"])
def test_alpha_is_dropped_in_a_bucket_and_blended_with_white_otherwise(geometry):
    image = noise(300, 60, 4)
    image.save("a.png")
    on_white = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    image.convert("RGB").save("buckets.png")
    on_white.convert("RGB").save("natural.png")
    files = ("a.png", "buckets.png", "natural.png")
    lines = lines_of("ocr", *files, *BINA, "--geometry", geometry, "--json", code=6)
    assert [line["file"] for line in lines[1:] if line["tokens"] == lines[0]["tokens"]] == [
        f"{geometry}.png"
    ]


def test_compare_shows_both_readings_and_where_they_part():
    noise(300, 60).save("a.png")
    buckets, natural, both = (
        lines_of("ocr", "a.png", *BINA, "--json", "--geometry", g, code=6)[0]
        for g in ("buckets", "natural", "compare")
    )
    assert (both["text"], both["natural"]["text"]) == (buckets["text"], natural["text"])
    assert both["differences"][0]["natural"] in natural["text"]
    assert (
        "differences (- buckets"
        in hushpage("ocr", "a.png", *BINA, "--geometry", "compare", code=6).stdout
    )
    assert "nothing to compare" in hushpage("ocr", "a.png", "--geometry", "compare", code=2).stderr


def test_convert_reads_a_page_with_it():
    noise(200, 300).save("a.png")
    raw = convert("a.png", *BINA, "--raw", code=6).stdout
    assert raw.strip()
    assert raw.split()[0] in convert("a.png", *BINA, "--to", "text", code=6).stdout


@pytest.mark.parametrize("fault", ["truncated", "mismatched", "tokenizer"])
def test_a_damaged_checkpoint_is_exit_5(fault):
    shutil.copytree(QWEN, "model")
    weights, config = Path("model/model.safetensors"), Path("model/config.json")
    if fault == "truncated":
        weights.write_bytes(weights.read_bytes()[:-9])
    elif fault == "mismatched":
        config.write_text(config.read_text().replace('"head_dim": 256', '"head_dim": 128'))
    else:
        shutil.copy(ROOT / "tests/data/tiny-roberta/tokenizer.json", "model")
    hushpage("ocr", printed("a.png"), "--reader", "model", code=5)
    hushpage("models", "verify", "model", code=5)


@pytest.mark.parametrize(("geometry", "prompt"), [("buckets", "table"), ("natural", "page")])
def test_surya_itself_gets_the_prompts_that_it_was_trained_on(geometry, prompt):
    surya = shutil.copytree(QWEN, "surya-ocr-2")
    options = (printed("a.png"), "--geometry", geometry, "--max-tokens", 6)
    ours, bina = (
        lines_of("ocr", *options, "--json", "--reader", reader, code=6)[0]
        for reader in (surya, QWEN)
    )
    html = hushpage("convert", *options, "--reader", QWEN, "--raw", "--prompt", prompt, code=6)
    assert ours["tokens"] != bina["tokens"]
    assert ours["text"].split() == html.stdout.split()


def test_bina_gets_the_geometry_that_suits_the_image():
    noise(600, 60).save("line.png")
    noise(640, 900).save("page.png")
    ink = printed("plain.png")
    alpha = Image.open(ink).convert("L").point(lambda tone: 255 - tone)
    Image.merge("LA", (Image.new("L", alpha.size), alpha)).save("clear.png")
    names = ("line.png", "page.png", "plain.png", "clear.png")
    line, page, plain, clear = lines_of("ocr", *names, *BINA, "--json", code=6)
    assert (line["bucket"], page["bucket"]) == ("1024x128", None)
    assert clear["tokens"] == plain["tokens"]
