"""EML and MBOX, read back by Python's own parsers."""

import base64
import mailbox
from email.message import EmailMessage
from pathlib import Path

import pytest
from support.office import Plants, parse_mail, picture_with, redacted, text_in, zipped
from support.pages import text_pdf
from support.program import convert, hushpage
from support.text import RULES


def message(body="Hello", **headers):
    mail = EmailMessage()
    for name, value in ({"From": "a@example.org", "Subject": "News"} | headers).items():
        mail[name.replace("_", "-")] = value
    mail.set_content(body)
    return mail


def attach(mail, name, content, kind="application/octet-stream"):
    mail.add_attachment(content, *kind.split("/"), filename=name)


def after(mail, *options, code=0):
    Path("a.eml").write_bytes(bytes(mail))
    return parse_mail(redacted("a.eml", *options, code=code)[0].read_bytes())


def planted(plants):
    hidden, shown = plants.hidden, plants.shown
    headers = {name: shown(name.lower()) for name in ("From", "To", "Cc", "Bcc", "Reply_To")}
    for name in ("Received", "DKIM_Signature", "List_Id", "X_Mailer", "Thread_Topic"):
        headers[name] = hidden(name.lower())
    for name in ("Message_ID", "In_Reply_To", "References"):
        headers[name] = f"<{hidden(name.lower())}@host>"
    mail = message(Subject=f"Über {shown('subject')}", **headers)
    mail.set_content(f"{'é' * 20} Kept {shown('plain')}\n> {shown('quoted')}", charset="latin-1")
    mail.add_alternative(
        f"<style>.a {{ display: none }}</style><p title='{hidden('title')}'>Kept {shown('html')}"
        f"<span class=a>{hidden('element')}</span><!-- {hidden('comment')} --><img src='cid:"
        f"{hidden('cid')}'><img src='https://example.org/{hidden('pixel')}'>",
        subtype="html",
        cte="base64",
    )
    picture = picture_with(f"Write to {shown('picture')} soon")
    mail.get_payload(1).add_related(picture, "image", "png", cid="<ZqcidqZ>")
    attach(mail, f"für {shown('filename')}.csv", f"mail\n{shown('csv')}\n".encode("utf-16"))
    attach(mail, "a.pdf", text_pdf("a.pdf", [f"Write to {shown('pdf')}"]).read_bytes())
    attach(mail, "a.zip", zipped({"a.txt": shown("zip")}))
    invitation = (
        f"BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nUID:{hidden('uid')}\r\nX-ALT:{hidden('alt')}\r\n"
        f"ATTENDEE:mailto:{shown('attendee')}\r\nSUMMARY:Meet wren@exam\r\n ple.org\r\n"
        "END:VEVENT\r\nEND:VCALENDAR\r\n"
    )
    attach(mail, "a.ics", invitation.encode(), "text/calendar")
    mail.add_attachment(message(shown("nested"), X_Inner=hidden("inner")))
    mail.preamble, mail.epilogue = hidden("preamble"), hidden("epilogue")
    mail.set_boundary(hidden("boundary"))
    Path("a.eml").write_bytes(bytes(mail))
    return Path("a.eml")


def test_nothing_planted_stays():
    plants = Plants()
    path = planted(plants)
    assert plants.within(text_in(path)) == plants.places
    result, _ = redacted(path)
    assert plants.within(text_in(result)) == []
    mail = parse_mail(result.read_bytes())
    assert [part.defects for part in mail.walk() if part.defects] == []
    assert mail["From"].addresses[0].addr_spec == "EMAIL_2@redacted.invalid"
    assert mail.get_body("plain").get_content().startswith("é" * 20 + " Kept [EMAIL_")
    (picture,) = (part for part in mail.walk() if part["Content-ID"])
    assert f'src="cid:{picture["Content-ID"][1:-1]}"' in mail.get_body("html").get_content()
    assert [part.get_filename() for part in mail.iter_attachments()][1:4] == [
        "a.pdf",
        "a.zip",
        "a.ics",
    ]
    assert "SUMMARY:Meet [EMAIL_" in text_in(result)


def test_a_person_has_one_placeholder_in_headers_twins_and_attachments():
    mail = message("Full name: Zoë Velt", From='"Velt, Zoë" <z@example.org>')
    mail.add_alternative("<b>Zo&euml;</b> Velt", subtype="html")
    attach(mail, "Zoë_Velt.txt", "Ask Zoë Velt".encode())
    result = after(mail)
    assert result["From"].addresses[0].display_name == "[PERSON_1]"
    assert result.get_body("html").get_content().strip() == "<b>[PERSON_1]</b>"
    (attached,) = result.iter_attachments()
    assert (attached.get_filename(), attached.get_content()) == ("[PERSON_1].txt", "Ask [PERSON_1]")


@pytest.mark.parametrize(
    ("headers", "body", "expected"),
    [
        ("text/plain; format=flowed; delsp=yes", b"> To wren@exam \n> ple.org\n", "> To [EMAIL_1]"),
        ("text/plain; charset=windows-1251", "Привет a@b.org".encode("cp1251"), "Привет [EMAIL_2]"),
        ("text/plain; charset=us-ascii", "Grüße a@b.org".encode(), "Grüße [EMAIL_2]"),
        ("text/plain; charset=iso-8859-1", b"It\x92s 5 \x80", "It’s 5 €"),
    ],
)
def test_a_body_is_decoded(headers, body, expected):
    head = f"From: wren@example.org\nContent-Type: {headers}\n\n"
    assert after(head.encode() + body).get_content().strip() == expected


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("winmail.dat", b"\x78\x9f\x3e\x22Zqq", "TNEF"),
        ("a.doc", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1Zqq" + bytes(600), "an older Office file"),
        ("a.json", b'{"Zqq": ', "JSON"),
        ("a.exe", b"MZ\0\0Zqq", "is left out"),
    ],
)
def test_an_attachment_that_cannot_be_read_leaves_a_note(name, content, cause):
    mail = message()
    attach(mail, name, content)
    Path("a.eml").write_bytes(bytes(mail))
    result, run = redacted("a.eml", code=6)
    assert (f'"{name}" is left out' in run.stderr, cause in run.stderr) == (True, True)
    assert ("Zqq" in text_in(result), f"searched: {name}]" in text_in(result)) == (False, True)


def test_encoded_blocks_in_a_body_are_left_out():
    block = base64.encodebytes(b"Zqq " * 60).decode()
    body = after(message(f"Before\n\n{block}\nAfter"), code=6).get_content()
    assert " ".join(body.split()) == "Before [An encoded block is left out.] After"


def test_a_signature_goes_and_an_encrypted_mail_is_refused():
    mail = message()
    attach(mail, "smime.p7s", b"Zqq", "application/pkcs7-signature")
    mail.set_type("multipart/signed")
    assert [part.get_content_type() for part in after(mail).walk()] == [
        "multipart/mixed",
        "text/plain",
    ]
    mail.set_type("multipart/encrypted")
    Path("b.eml").write_bytes(bytes(mail))
    assert "it is encrypted" in hushpage("redact", "b.eml", *RULES, code=3).stderr


def test_messages_past_the_depth_are_left_out():
    mail = message("Zqq")
    for _ in range(12):
        mail, inner = message(), mail
        mail.add_attachment(inner)
    assert "Zqq" not in str(after(mail, code=6))


def test_a_mailbox_keeps_its_threads_and_goes_on_after_a_bad_message():
    first = message("From here on\n>From there", Message_ID="<1@velt.example>")
    second = message(In_Reply_To="<1@velt.example>", From="b@example.org")
    escaped = bytes(first).replace(b"\n>From", b"\n>>From").replace(b"\nFrom here", b"\n>From here")
    start = b"From a@example.org Mon Jan  1 10:00:00 2024\n"
    Path("a.mbox").write_bytes(
        b"".join(start + one + b"\n" for one in (escaped, b"\0Zqq\n", bytes(second)))
    )
    result, run = redacted("a.mbox", code=6)
    assert '"message 2.eml" is left out' in run.stderr
    one, two = mailbox.mbox(result)
    assert one["Message-ID"] == two["In-Reply-To"]
    assert one.get_payload() == ">From here on\n>>From there\n"
    assert [word for word in ("velt", "example.org", "Zqq") if word in result.read_text()] == []


def test_a_contact_is_read_by_its_properties():
    lines = [
        "BEGIN:VCARD",
        "VERSION:3.0",
        "N:Velt;Nuria;;;",
        "FN;ENCODING=QUOTED-PRINTABLE:Nuria=20=\r\nVelt",
        "BDAY:1984-03-14",
        "ORG:Wexcombe",
        "END:VCARD",
    ]
    Path("a.vcf").write_text("\r\n".join(lines))
    kept = ["N:[PERSON_1];;;;", "FN:[PERSON_1]", "BDAY:[BIRTH_DATE_1]", *lines[-2:]]
    assert redacted("a.vcf")[0].read_text().splitlines()[3:] == kept


def test_it_converts_with_its_headers_and_attachments():
    mail = message("Plain", To="Zoë <z@example.org>")
    mail.add_alternative("<p>Rich <a href='https://example.org'>link</a>", subtype="html")
    attach(mail, "a.csv", b"a;b\n1;2\n")
    attach(mail, "a.exe", b"MZ\0\0")
    Path("a.eml").write_bytes(bytes(mail))
    run = convert("a.eml", "--to", "text", code=6)
    assert run.stdout.split("\n\n") == [
        "News",
        "From: a@example.org\nTo: Zoë <z@example.org>",
        "Rich link",
        "Attachment: a.csv",
        "a\tb\n1\t2",
        "Attachment: a.exe\n",
    ]
    assert '"a.exe" is left out' in run.stderr
