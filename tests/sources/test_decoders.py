"""Text within text. Every person here is invented."""

import json
import re
from pathlib import Path

import pytest
from support.marked import check, redact_file
from support.program import hushpage
from support.text import RULES, lines_of

IN_PROSE = [
    # Queries and forms.
    "GET /signup?email=«wren@example.org»&plan=basic&lang=en 200",
    "GET /login?password=«Gravel88»&next=settings 302",
    "GET /a?to=«wren.halloway%40example.org» GET /b?phone=«%2B14155550132»#top=1",
    "POST name=«Helen+Okafor»&dob=«02%2F11%2F1984»&qty=3",
    "body: full_name=«M%FCller+Jos%C3%A9»",
    "/x?to=«wren+news@example.org»&amp;phone=«+14155550132»&amp;n=2",
    "/x?user%5Bdob%5D=«1984-03-14»&user[passport]=«K4471920»&user[plan]=gold",
    "/go?next=%2Fa%3Fdob%3D«1984-03-14»%26plan%3Dbasic&x=1",
    "/go?q=%7B%22dob%22%3A%22«1984-03-14»%22%2C%22n%22%3A1%7D",
    "/users/«wren%2540example.org»/profile, [see](https://example.org/?dob=«1984-03-14»).",
    "Server=db;Password=«Gravel99»;Encrypt=true and pwd=«a1b2c3»,plan=basic",
    "Password: «Tr0ub\\n4dor» and password: «a=1&b=2»",
    "url=/a?passport=«K4471920»&b=2",
    "It is 100%effective, and 5% of a=b+c is 20%.",
    # Backslashes.
    r'msg="card:\n«4539578763621486»\nName:\t«S\u00f8ren V\u00e5land»" level=info',
    r"note=pay\n«4539578763621486»\n«wren@example.org»",
    r"body={\"dob\":\"«1984-03-14»\",\"plan\":\"basic\"} done",
    r'"{\x22dob\x22:\x22«1984-03-14»\x22}" 200',
    r"Mr. «Nuria» is at C:\Users\«nuria»\temp, 'C:\temp\«nuria»', CORP\«nuria» and \\host\«nuria».",
    r"Write to «nuria\_velt\_1980@example.com» or call «\+44 20 7946 0958».",
    # What programs print.
    r"got {'name': '«Se\xe1n O\'Brien»', 'dob': '«1984-03-14»', 'ok': True, 'n': None} back",
    r"b'Name: «Jos\xc3\xa9 M\xc3\xbcller»\r\nDone'",
    "[('full name', 'dob'), ('«Nuria Velt»', '«1984-03-14»')]",
    "User(dateOfBirth='«1984-03-14»', plan='basic')",
    "{dateOfBirth: '«1984-03-14»', n: 1}",
    '{"plan": "basic", "password": "«cut sho»\nThe next line.',
    # References and tags.
    "Mail «jose&#46;muller&commat;example.com» &amp; call «+44&nbsp;20&nbsp;7946&nbsp;0958»",
    "sent <r><dob>«1984-03-14»</dob><email>«a@example.com»</email><sum>12.50</sum></r> at 9",
    "got &lt;dob&gt;«1984-03-14»&lt;/dob&gt;&lt;n&gt;2&lt;/n&gt;",
    "From: Mr. «Nuria Velt» <«nuria@example.com»>\n<«Velt»> hello, if a<b and «Velt» said c>d",
    "| Note | Passport |\n|---|---|\n| one<br>two | «K4471920» |\n| a\\|b | «P8820314» |",
]

IN_HTML = [
    "<p>Phone: «+44&nbsp;20&nbsp;7946&nbsp;0958»</p>",
    "<dl><dt>Date of birth<dd>«4.3.80»<dt>Hired<dd>5.5.10</dl>",
    "<p><span>Passport</span><span>«K4471920»</span><span>Valid</span></p>",
    "<h3>Date of birth</h3>\n<p>«4.3.80»</p>",
    '<label>Passport</label><input value="«K4471920»"><input name="dob" value="«4.3.80»">',
    '<input type="submit" name="login" value="Sign in">',
    '<div class="card">Opened in 2019 by the council</div><i class="dob">«4.3.80»</i>',
    '<img alt="Mr. «Edda Quill»">',
    '<table><tr><th rowspan="2">Team<th>Name<th>Born<tr><td>«Edda Quill»<td>«4.3.80»</table>',
    "<p>Card «4539578763621486»<sup>1</sup> and &lt;«a@example.com»></p>",
    "<ul><li>Email</li><li>Print</li></ul><div>Welcome</div>",
]

# A web page loses these, but within other text they stay.
IN_EMBEDDED_HTML = [
    "<a href='mailto:«a%40example.com»'>x</a><input name=dob value=«4.3.80»>",
    '<meta name="author" content="«Edda Quill»"/>',
    '<!-- «a@example.com» --><script>if (a<b) go({"dob": "«4.3.80»"})</script>',
    '<img data-user="{&quot;dob&quot;:&quot;«4.3.80»&quot;}">',
]

IN_XML = [
    "<p><firstName>«Jos&#233;»</firstName><password>«a&lt;b c»</password><n>1</n></p>",
    '<patient name="«Nuria Velt»" dob="«1990-02-01»" ward="4"/>',
    '<r><field name="passport">«K4471920»</field><field name="status">open</field></r>',
    '<r><x:birthDate xmlns:x="u" value="«1990-02-01»"/><id type="ssn">«536228174»</id></r>',
    "<dict><key>dob</key><string>«4.3.80»</string><key>hired</key><string>5.5.10</string></dict>",
    "<r><name>\n <given>«Nuria»</given>\n <family>«Velt»</family>\n</name></r>",
    '<r><dob><![CDATA[«4.3.80»]]></dob><j><![CDATA[{"passport": "«K4471920»"}]]></j></r>',
    '<!DOCTYPE r [<!ENTITY e "«a@example.com»">]><r><?pi «b@example.com»?>&e;</r>',
    "<!DOCTYPE r [<!ATTLIST r name CDATA #REQUIRED>]><r name='«Edda Quill»'/>",
    "<r><a>«4539578763621486»</a><b>12</b></r>",
]


@pytest.mark.parametrize("example", IN_PROSE + IN_EMBEDDED_HTML)
def test_in_prose(example):
    check("a.txt", example + "\n")


@pytest.mark.parametrize("example", IN_HTML)
def test_in_html(example):
    check("a.html", example)


@pytest.mark.parametrize("example", IN_XML)
def test_in_xml(example):
    check("a.xml", example)


@pytest.mark.parametrize(
    ("name", "text", "redacted"),
    [
        ("a.html", "Mr. <b>Nu</b>ria <i>Velt</i>!", "Mr. <b>[PERSON_1]</b> <i></i>!"),
        (
            "a.md",
            'Mr. Nuria <a href="mailto:a@example.com">Velt</a>',
            'Mr. [PERSON_1]<a href="mailto:[EMAIL_1]"></a>',
        ),
        ("a.xml", "<p>Mr. <hi>Nuria</hi> Velt came</p>", "<p>Mr. <hi>[PERSON_1]</hi>  came</p>"),
        ("a.md", "Mr. **Nuria** Velt came", "Mr. **[PERSON_1]** came"),
        ("a.md", "> Use 4111 1111\n> 1111 1111 now", "> Use [CARD_1]\n>  now"),
        ("a.txt", "/a?email=a@example.com", "/a?email=%5BEMAIL_1%5D"),
        ("a.json", r'"{\"ssn\": 536228174}"', r'"{\"ssn\": \"[NATIONAL_ID_1]\"}"'),
        ("a.csv", 'a\n"{""ssn"": 536228174}"', 'a\n"{""ssn"": ""[NATIONAL_ID_1]""}"'),
    ],
)
def test_syntax_survives_a_replacement(name, text, redacted):
    assert redact_file(name, text) == redacted


@pytest.mark.parametrize(
    "text",
    ['<?xml version="1.0"?><dob>«4.3.80»</dob>', "<!DOCTYPE html><dt>DOB<dd>«4.3.80»"],
)
def test_markup_is_known_by_its_content(text):
    check("page", text)


@pytest.mark.parametrize(
    "term",
    [
        "https://x.org/heron?id=5&k=blue",
        "blue%20heron",
        "blue &amp; heron",
        r"blue\nHeron",
        '{"blue": "heron"}',
        "blue <b>heron</b>",
    ],
)
def test_a_term_goes_as_the_file_writes_it(term):
    redacted = redact_file("a.txt", f"see {term} now", "--term", term)
    assert not re.search("blue|heron", redacted, re.IGNORECASE)


def test_scan_lists_attributes_in_the_order_of_the_file():
    Path("a.html").write_text(page := '<img alt="a@example.com">b&#64;example.org')
    (line,) = lines_of("scan", "a.html", *RULES)
    assert [page[f["start"] : f["end"]] for f in line["findings"]] == [
        "a@example.com",
        "b&#64;example.org",
    ]


def test_offsets_in_a_field_count_in_the_value_as_a_parser_gives_it():
    text = 'é\n&amp; <a title="a@example.com">x</a> /?to=b%40example.org'
    Path("a.jsonl").write_text(json.dumps({"text": text}))
    (line,) = lines_of("scan", "a.jsonl", "--field", "text", *RULES)
    assert [text[f["start"] : f["end"]] for f in line["findings"]] == [
        "a@example.com",
        "b%40example.org",
    ]


@pytest.mark.parametrize("stray", [b"\xa3", b"\x92", b"\xff", b"\xe2\x82"])
@pytest.mark.parametrize("name", ["José Müller", "Nuria Velt"])
def test_a_stray_byte_changes_nothing_else(stray, name):
    form = b"Full name: %s\nIt cost " + stray + b" 5.\n%s called."
    Path("a.txt").write_bytes(form % (name.encode(), name.split()[1].encode()))
    hushpage("redact", "a.txt", *RULES, "-o", ".")
    assert Path("a.redacted.txt").read_bytes() == form % (b"[PERSON_1]", b"[PERSON_1]")


def test_a_stray_letter_is_a_part_of_its_name():
    Path("a.txt").write_bytes(b"Full name: Jos\xe9 M\xc3\xbcller\n")
    assert hushpage("redact", "a.txt", *RULES).stdout == "Full name: [PERSON_1]\n"


@pytest.mark.parametrize("name", ["a.txt", "a.html"])
@pytest.mark.parametrize(
    "unit",
    ["<a ", "<b>", "<!--", '<a b="', "</", "{'", '["', "%41", "%25", "a=b&", "a=", "&amp;", "\\",
     "\\n1", '"', " '", "**a ", "a,", "a|", "\n>", "?a=", "<td>", "&lt;", "%41=", "\\_", "//%41@"],
)  # fmt: skip
def test_a_megabyte_of_one_sign_is_no_trouble(name, unit):
    Path(name).write_text(unit * (1_000_000 // len(unit)) + "-->\n x, a@example.com")
    (line,) = lines_of("scan", name, *RULES)
    assert line["findings"][-1]["type"] == "email"


@pytest.mark.parametrize(
    "content",
    [
        b"Full name: Jos\xc3\xa9 M\xc3\xbcller\nIt cost \xa3 5.",
        b"Full name: Jos\xe9 M\xc3\xbcller\n",
        b"Full name: Jos\xc3\xa9 M\xc3\xbcller\nIt cost \xa3 5, or \xa3 6.",
        b"Full name: Jos\xe9 M\xfcller\nWe met at the caf\xe9 in the evening.",
    ],
)
def test_restoring_gives_the_original_bytes_in_any_encoding(content, monkeypatch):
    monkeypatch.setenv("HUSHPAGE_PASSPHRASE", "a passphrase")
    Path("a.txt").write_bytes(content)
    hushpage("redact", "a.txt", *RULES, "-o", ".", "--vault", "v")
    hushpage("restore", "a.redacted.txt", "-o", "back", "--vault", "v")
    (restored,) = Path("back").iterdir()
    assert restored.read_bytes() == content
