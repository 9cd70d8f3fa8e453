"""Decoding and geometry, against Pillow."""

import json
import struct
import zlib
from pathlib import Path

import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageDraw, ImageOps
from support.program import QUICK, convert, distance, noise, pixels, render

pillow_heif.register_heif_opener()
ORIENTATION = 0x0112


def gradient():
    ramp = Image.linear_gradient("L").resize((96, 64))
    return Image.merge(
        "RGB", (ramp, ImageOps.flip(ramp), Image.radial_gradient("L").resize((96, 64)))
    )


@pytest.mark.parametrize(
    ("kind", "mode", "options"),
    [
        *[("PNG", mode, {}) for mode in ("1", "L", "P", "RGB")],
        *[("JPEG", mode, {}) for mode in ("L", "RGB", "CMYK")],
        ("JPEG", "RGB", {"progressive": True}),
        *[("TIFF", mode, {"compression": "tiff_lzw"}) for mode in ("L", "P", "RGB", "CMYK")],
        ("TIFF", "1", {"compression": "group4"}),
        ("TIFF", "RGB", {"big_tiff": True}),
        ("WEBP", "RGB", {"lossless": True}),
        ("WEBP", "RGB", {}),
    ],
)
def test_pixels_equal_pillows_whatever_the_name(kind, mode, options):
    name = "Scan Nº 1 – سند.PDF"
    noise().convert(mode).save(name, kind, **options)
    assert np.array_equal(render(name), pixels(Image.open(name)))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize("orientation", range(9))
def test_every_orientation_comes_upright(kind, orientation):
    exif = Image.Exif()
    exif[ORIENTATION] = orientation
    noise().save("photo", kind, exif=exif)
    with Path("photo").open("rb") as file:
        assert np.array_equal(render("photo"), pixels(ImageOps.exif_transpose(Image.open(file))))


def test_heic_is_turned_once():
    exif = Image.Exif()
    exif[ORIENTATION] = 6
    gradient().save("photo.heic", exif=exif.tobytes(), quality=95)
    assert distance(render("photo.heic"), pixels(gradient().rotate(-90, expand=True))) < 3


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
def test_sixteen_bits_are_scaled_not_clipped(kind):
    levels = np.arange(256, dtype=np.uint16).reshape(16, 16)
    Image.fromarray(levels * 257).save("deep", kind)
    assert np.array_equal(render("deep")[..., 0], levels)


def test_alpha_is_blended_onto_white_as_the_reference_does():
    values = np.array(noise(64, 64, channels=4))
    values[..., :3] //= 2
    image = Image.fromarray(values)
    image.save("dark.png")
    white = Image.new("RGBA", image.size, "white")
    assert np.array_equal(render("dark.png"), pixels(Image.alpha_composite(white, image)))


@pytest.mark.parametrize("kind", ["PNG", "TIFF", "WEBP"])
@pytest.mark.parametrize("inks", [["white"], ["black"], ["white", "black"]])
def test_letters_on_transparency_stay_visible(kind, inks):
    image = Image.new("RGBA", (120, 60))
    for line, ink in enumerate(inks):
        ImageDraw.Draw(image).text((5, 30 * line), "Hello", fill=ink, font_size=24)
    image.save("letters", kind, lossless=True)
    shown = render("letters")[..., 1].astype(int)
    letters = np.asarray(image)[..., 3] == 255
    assert np.abs(shown[letters] - shown[0, 0]).min() > 120


def test_a_white_sheet_with_clear_corners_stays_on_white():
    image = Image.new("RGBA", (100, 100))
    ImageDraw.Draw(image).rounded_rectangle((0, 0, 99, 99), 20, fill="white")
    image.save("sheet.png")
    assert render("sheet.png").min() == 255


def test_a_fax_gets_every_page_with_square_pixels():
    pages = [Image.new("1", (408, 98), 1) for _ in range(3)]
    for number, page in enumerate(pages):
        ImageDraw.Draw(page).rectangle((0, 0, 102 * (number + 1) - 1, 48), fill=0)
    pages[0].save(
        "fax.tif", save_all=True, append_images=pages[1:], compression="group3", dpi=(204, 98)
    )
    for number in (1, 2, 3):
        dark = render("fax.tif", number)[..., 0] < 128
        assert dark.shape == (204, 408)
        assert (dark[0].sum(), dark[:, 0].sum()) == (102 * number, 102)


def test_a_tiff_cut_short_keeps_its_first_pages_and_reports_the_rest():
    pages = [noise(seed=seed) for seed in range(3)]
    pages[0].save("cut.tif", save_all=True, append_images=pages[1:], compression="tiff_lzw")
    Path("cut.tif").write_bytes(Path("cut.tif").read_bytes()[:-1000])
    run = convert("cut.tif", *QUICK, "--to", "json", code=6)
    statuses = [page["hushpage_status"] for page in json.loads(run.stdout)["pages"].values()]
    assert statuses == ["token_limit", "token_limit", "failed"]
    assert "page 3 was not read" in run.stderr


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "WEBP", "HEIF"])
@pytest.mark.parametrize("share", [0.002, 0.5, 0.9])
def test_a_truncated_image_is_refused_not_half_read(kind, share):
    noise(200, 200).save("whole", kind)
    content = Path("whole").read_bytes()
    Path("cut.img").write_bytes(content[: int(len(content) * share)])
    run = convert("cut.img", *QUICK, code=3)
    assert run.stdout == ""
    assert '"cut.img"' in run.stderr


@pytest.mark.parametrize("size", [(60_000, 60_000), (2_000_000, 1)])
def test_a_huge_image_is_refused_from_its_header(size):
    noise().save("bomb.png")
    content = Path("bomb.png").read_bytes()
    header = b"IHDR" + struct.pack(">II", *size) + content[24:29]
    Path("bomb.png").write_bytes(
        content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:]
    )
    assert "past the limit of 150 million pixels" in convert("bomb.png", code=3).stderr


def test_an_animation_is_refused():
    noise().save("moving.webp", save_all=True, append_images=[noise(seed=2)])
    assert "animated" in convert("moving.webp", code=3).stderr


@pytest.mark.parametrize(
    "name",
    [
        *("Landscape_0.jpg", "Landscape_1.jpg", "Landscape_6.jpg", "flower.jpg", "baiona_cmyk.jpg"),
        *("2206.01062.tif", "arabic.tif", "phototest.tif", "g4-multi.tiff", "webp-test.webp"),
    ],
)
def test_real_images_equal_pillows(corpus, name):
    path = corpus / "images" / name
    assert np.array_equal(render(path), pixels(ImageOps.exif_transpose(Image.open(path))))


def test_real_special_cases(corpus):
    images = corpus / "images"
    arrow = render(images / "arrow.heic")
    assert arrow.shape == (4032, 3024, 3)
    assert distance(arrow, pixels(Image.open(images / "arrow.heic"))) < 3
    assert distance(render(images / "baiona_cmyk.jpg"), render(images / "baiona_alpha.png")) < 25
    deep = np.asarray(Image.open(images / "L_16__128x128.png"))
    assert np.array_equal(render(images / "L_16__128x128.png")[..., 0], deep >> 8)
    assert np.ptp(render(images / "transparent_background_text.png")) > 200
    height, width, _ = render(corpus / "bundle/referral_fax.tif").shape
    assert height / width == pytest.approx(11 / 8.5, abs=0.01)
    assert render(images / "g3aoe.tif").shape[1] == 1728
    assert render(images / "g4-multi.tiff", 3).shape[0] == 4677
