import csv
import io
import json
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from support.marked import redact_file
from support.program import hushpage
from support.text import RULES, lines_of


@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
@pytest.mark.parametrize("above", ["", "\ufeff", "Staff list, March\r\n\r\n", "Exported by,HR\n"])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_csv_as_people_save_it(separator, above, quoting):
    def table(name, number, born, email):
        rows = [["FULL NAME", "Employee no.", "dateOfBirth", "Salary", "Notes"]]
        rows += [
            [name, number, born, "1204,50", f'said "hi",\nat {email}'],
            [],
            ["n/a", "", "", "4471", "Patient"],
        ]
        csv.writer(text := io.StringIO(), delimiter=separator, quoting=quoting).writerows(rows)
        return above + text.getvalue()

    expected = table("[PERSON_1]", "[ID_NUMBER_1]", "[BIRTH_DATE_1]", "[EMAIL_1]")
    assert redact_file("a.CSV", table("Nuria Velt", "7", "4.3.80", "a@example.com")) == expected


def test_a_redacted_table_is_no_form():
    table = "Name,Team\n[PERSON_1],Sales\n[PERSON_2],[EMAIL_1]\n"
    assert redact_file("a.csv", table) == table


def test_a_form_in_csv_has_its_labels_beside_its_values():
    form = "Name,{}\nDepartment,Sales\nDate of birth,{}\n"
    assert redact_file("a.csv", form.format("Nuria Velt", "4.3.80")) == form.format(
        "[PERSON_1]", "[BIRTH_DATE_1]"
    )


def test_a_town_goes_only_beside_an_address():
    assert (
        redact_file("a.csv", "street,city\nElm 4,Leeds\n")
        == "street,city\n[ADDRESS_1],[ADDRESS_2]\n"
    )
    assert redact_file("a.csv", "city,rain\nLeeds,4\n") == "city,rain\nLeeds,4\n"


@pytest.mark.parametrize(("name", "row"), [("a.csv", "{},{}\n"), ("a.md", "| {} | {} |\n")])
def test_a_heading_holds_to_the_end_of_a_long_table(name, row):
    def table(cell):
        return row.format("Days", "Employee no.") + "".join(
            row.format(i % 9, cell(i)) for i in range(1, 20_000)
        )

    assert redact_file(name, table(lambda i: f"E{i}")) == table(lambda i: f"[ID_NUMBER_{i}]")


def test_json_keeps_its_bytes_and_its_validity():
    template = '{"user" : {"name":"%s", "ssn": %s, "n": 1.50e3},\n "%s": ["caf\\u00e9\\n%s", null],\n "product": {"name": "Widget"}, "form": {"label": "Passport", "value": "%s"}}'  # noqa: E501
    text = template % ("Zo\\u00eb \\ud835\\udc15elt", "536904399", "a@example.com", "zoë", "K44")
    expected = template % (
        "[PERSON_1]",
        '"[NATIONAL_ID_1]"',
        "[EMAIL_1]",
        "[PERSON_1]",
        "[PASSPORT_1]",
    )
    assert redact_file("a.json", text) == expected


def test_a_placeholder_is_no_markdown_link():
    redacted = redact_file("a.md", "Oren Tal: Hello\n\nAsk Mr. Oren Tal(boss).")
    assert (
        MarkdownIt().render(redacted)
        == "<p>[PERSON_1]: Hello</p>\n<p>Ask Mr. [PERSON_1](boss).</p>\n"
    )


def test_scan_gives_a_line_per_record_and_knows_the_names_of_all():
    records = [
        {"text": "😀\nMr. Velt", "other": "a@example.com"},
        {"text": "Velt"},
        {"text": None},
        {},
    ]
    Path("a.jsonl").write_text("\n".join(map(json.dumps, records)) + "\n\n")
    found = {"type": "person", "start": 6, "end": 10, "score": 0.9}
    repeat = {"type": "person", "start": 0, "end": 4, "score": 0.8}
    lines = lines_of("scan", "a.jsonl", "--field", "text", *RULES)
    assert lines == [{"findings": findings} for findings in ([found], [repeat], [], [])]
    assert "2 records have no text" in hushpage("scan", "a.jsonl", "--field", "text", *RULES).stderr
    assert (
        'no record has the field "txt"'
        in hushpage("scan", "a.jsonl", "--field", "txt", *RULES, code=3).stderr
    )


def test_without_a_field_offsets_count_from_the_start_of_the_line():
    lines = ['{"a": "é", "b": "a@example.com"}', '  {"b": "b@example.org"}']
    Path("a.jsonl").write_text("\ufeff" + "\r\n".join(lines))
    found = [line["findings"][0] for line in lines_of("scan", "a.jsonl", *RULES)]
    assert [line[f["start"] : f["end"]] for line, f in zip(lines, found, strict=True)] == [
        "a@example.com",
        "b@example.org",
    ]


def test_fields_may_be_nested_or_columns():
    Path("a.json").write_text(
        '[{"chat": [{"say": "hi"}, {"say": "a@example.com"}], "to": "b@example.org"}]'
    )
    found = {"type": "email", "start": 0, "end": 13, "score": 0.95}
    assert lines_of("scan", "a.json", "--field", "chat.say", *RULES) == [
        {"findings": [found | {"field": "chat.1.say"}]}
    ]
    table = "Title\nTo;Note\nb@example.org;{}\n"
    assert redact_file("a.csv", table.format("a@example.com"), "--field", "note") == table.format(
        "[EMAIL_1]"
    )
    assert lines_of("scan", "a.csv", "--field", "note", *RULES) == [{"findings": [found]}]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.json", b'{"a": "Mr. Velt",\n}', "not valid JSON, at line 2"),
        ("a.jsonl", b'{"a": 1}\n{"a": "Mr. Velt', "not valid JSON, at line 2"),
        ("a.json", b"[" * 100_000, "nested deeper"),
        ("a.json", b'"' + b"a" * (17 << 20), "longer than the limit"),
        ("a.csv", b'a,b\n"Mr. Velt,1\n', "line 2 is never closed"),
        ("a.txt", rb"{\rtf1 Mr. V\'65lt}", "an RTF document"),
        ("a.txt", bytes(range(256)) * 9, "text"),
    ],
    ids=range(7),
)
def test_bad_input_is_named_and_leaves_nothing(name, content, words):
    Path(name).write_bytes(content)
    error = hushpage("redact", name, *RULES, "-o", "out", code=3).stderr
    assert name in error
    assert words in error
    assert "Velt" not in error
    assert not list(Path("out").iterdir())


@pytest.mark.parametrize(
    "unit",
    ["a.", "1 ", "1,", "Aa ", "Mr. ", "eyJaaaaaaaaa-", "A-", "[", "name: ", "a  ", "\u0301", "+1"],
)
def test_a_megabyte_of_one_thing_is_no_trouble(unit):
    (line,) = lines_of(
        "scan", "-", *RULES, stdin=(unit * (1_000_000 // len(unit)) + " x, a@example.com").encode()
    )
    assert line["findings"][-1]["type"] == "email"
