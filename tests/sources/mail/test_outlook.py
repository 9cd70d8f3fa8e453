"""MSG, whose container is written by libgsf's own program."""

import struct
import subprocess
from pathlib import Path

from support.office import parse_mail, redacted, text_in

# The first example of [MS-OXRTFCP], whose text is "hello world".
PACKED_RTF = bytes.fromhex(
    "2d0000002b0000004c5a4675f1c5c7a703000a007263706731323542320af32068656c090020"
    "627705b06c647d0a800fa0"
)


def store(folder, head, texts, numbers=()):
    folder.mkdir(parents=True)
    table = b"".join(struct.pack("<HHIQ", 3, key, 0, value) for key, value in numbers)
    (folder / "__properties_version1.0").write_bytes(bytes(head) + table)
    for key, value in texts.items():
        kind, content = (
            ("001F", value.encode("utf-16-le")) if isinstance(value, str) else ("0102", value)
        )
        (folder / f"__substg1.0_{key:04X}{kind}").write_bytes(content)


def after_packing():
    names = [path.name for path in Path("streams").iterdir()]
    subprocess.run(
        ["gsf", "createole", "../a.msg", *names], cwd="streams", check=True, capture_output=True
    )
    result, _ = redacted("a.msg")
    assert result.suffix == ".eml"
    assert "zq" not in text_in(result).lower()
    return parse_mail(result.read_bytes())


def test_a_message_is_written_as_eml():
    top = Path("streams")
    texts = {
        0x0037: "Für zq@example.org",
        0x0C1A: "Nuria Velt",
        0x0C1F: "/O=X/CN=ZQ",
        0x007D: "X-A: Zq",
    }
    store(
        top, 32, texts | {0x1000: "Body", 0x1035: "<zq@host>"}, [(0x0039, 133_500_000_000_000_000)]
    )
    store(top / "__recip_version1.0_#00000000", 8, {0x39FE: "zq@example.org"}, [(0x0C15, 2)])
    store(top / "__attach_version1.0_#00000000", 8, {0x3707: "a.txt", 0x3701: b"zq@example.org"})
    nested = top / "__attach_version1.0_#00000001"
    store(nested, 8, {0x3001: "Earlier"})
    store(nested / "__substg1.0_3701000D", 24, {0x1009: PACKED_RTF})
    mail = after_packing()
    assert (mail["Subject"], mail["Cc"]) == ("Für [EMAIL_1]", "EMAIL_1@redacted.invalid")
    assert (mail["From"].addresses[0].display_name, mail["Date"].datetime.year) == (
        "[PERSON_1]",
        2024,
    )
    file, earlier = mail.iter_attachments()
    assert (file.get_content(), earlier.get_content().get_content().strip()) == (
        "[EMAIL_1]",
        "hello world",
    )


def test_html_that_is_only_within_the_rtf_is_read():
    rtf = (
        rb"{\rtf1\ansi\ansicpg1252\fromhtml1{\fonttbl{\f0 Zq;}}{\*\htmltag64 <p>}"
        rb"\htmlrtf Zq\htmlrtf0 "
        rb"Gr\'fc\u223?e zq@exa{\*\htmltag84 <b>}mple.org{\*\htmltag92 </b>}}"
    )
    store(Path("streams"), 32, {0x1009: bytes(8) + b"MELA" + bytes(4) + rtf})
    assert after_packing().get_content().strip() == "<p>Grüße [EMAIL_1]<b></b>"
