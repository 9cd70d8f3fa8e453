"""A table is a table in any file. Every person here is invented."""
# ruff: noqa: E501

import csv
import io
import json
import re

import pytest
from support.marked import check, redact_file

TABLES = {
    "header": "full name,date of birth,passport,note\n«Nuria Velt»,«1984-03-14»,«K4471920»,paid",
    "title": "Customer,,\nname,dob,team\n«Nuria Velt»,«1984-03-14»,Sales",
    "empty rows": "name,dob\n,\n«Nuria Velt»,«1984-03-14»\n,\n«Ilan Morvay»,«1975-11-23»",
    "label words in a row": "name,date of birth,contact by,else by\n«Nuria Velt»,«1984-03-14»,post,post\n"
    "«Tomas Okafor»,,email,phone\n«Edda Quill»,«1990-02-01»,post,post",
    "label words in the first row": "name,dob,shows,and\n«Tomas Okafor»,,passport,card\n"
    "«Edda Quill»,«1990-02-01»,nothing,more",
    "a name that ends in a label": "name,team\n«Mary Street»,Sales\n«Ilan Morvay»,Stores",
    "roles as values": "name,role,dob\n«Nuria Velt»,Patient,\n«Ilan Morvay»,Doctor,«1975-11-23»",
    "sideways": "full name,«Nuria Velt»,«Ilan Morvay»\nteam,Sales,Stores\n"
    "date of birth,«04/03/1980»,«23/11/1975»\npassport number,«K4471920»,«P8820314»",
    "sideways under a header": "Field,One,Two\nSurname,«Velt»,«Morvay»\nPassport,«K4471920»,«P8820314»",
    "sideways under roles": "Item,Applicant,Spouse\nDate of birth,«4.3.80»,«5.5.81»\nPassport,«K4471920»,«P8820314»",
    "form": "Name,«Nuria Velt»,Department,Sales\nDate of birth,«4.3.80»,Hired,5.5.10",
    "a form whose value is a label's word": "Surname,«Price»\nDate of birth,«04/11/1983»",
    "form below a remark": "Department,Sales\nName,«Nuria Velt»\nRoom,North",
    "pairs under a header": "id,name,value\n1,passport,«K4471920»\n2,date of birth,«4.3.80»",
    "two rows": "Person,Date of,Passport,\nname,birth,number,country\n«Nuria Velt»,«4.3.80»,«K4471920»,Spain",
    "groups": "Name,,Born\nFirst,Last,\n«Nuria»,«Velt»,«4.3.80»",
    "days as headings": "Name,1,2,3\n«Nuria Velt»,x,,x\n«Ilan Morvay»,,x,x",
    "second table": "name,team\n«Nuria Velt»,Sales\n,\nsite,passport\nLeeds,«K4471920»",
    "second table at once": "name,dob\n«Nuria Velt»,«4.3.80»\nsite,passport\nLeeds,«K4471920»\nYork,«P8820314»",
    "captions and values in turns": "Hired,Date of birth,Passport\n5.5.10,«4.3.80»,«K4471920»\nAddress,Claim,Kind\n«Rosemount»,Theft,New",
    "unknown values": "dob,passport,by\n«4.3.80»,«K4471920»,post\nunknown,none,email\n«5.5.81»,«P8820314»,post",
    "form below a table": "name,dob\n«Nuria Velt»,«4.3.80»\n,\nPassport,«K4471920»",
}  # fmt: skip


def separated(rows, separator):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    return text.getvalue()


def tagged(rows, row, cell):
    cells = ("".join(f"<{cell}>{text}</{cell}>" for text in one) for one in rows)
    return "".join(f"<{row}>{one}</{row}>\n" for one in cells)


def aligned(rows):
    return "".join("".join(text.ljust(22 + 2 * ("«" in text)) for text in r) + "\n" for r in rows)


def bars(rows):
    lines = ["| " + " | ".join(row) + " |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]]) + "\n"


FORMATS = {
    "a.csv": lambda rows: separated(rows, ","),
    "commas.txt": lambda rows: separated(rows, ","),
    "semicolons.dat": lambda rows: "An export.\n\n" + separated(rows, ";") + "\nThanks, all.\n",
    "tabs.txt": lambda rows: separated(rows, "\t"),
    "aligned.txt": aligned,
    "a.md": lambda rows: "# Staff\n\n" + bars(rows),
    "drawn.txt": lambda rows: bars(rows).replace("|", "│").replace("---", "───"),
    "a.json": lambda rows: json.dumps(rows, ensure_ascii=False),
    "json.log": lambda rows: "INFO rows " + json.dumps(rows, ensure_ascii=False) + " sent\n",
    "markdown.json": lambda rows: json.dumps({"say": "Here:\n" + bars(rows)}, ensure_ascii=False),
    "a.html": lambda rows: f"<table>{tagged(rows, 'tr', 'td')}</table>",
    "html.md": lambda rows: f"See:\n\n<table>{tagged(rows, 'tr', 'td')}</table>\n",
    "a.xml": lambda rows: f"<Table>{tagged(rows, 'Row', 'Cell')}</Table>",
}


# Spaces do not show which columns a group's name spans.
@pytest.mark.parametrize(
    ("table", "name"),
    [(t, n) for t in TABLES for n in FORMATS if (t, n) != ("groups", "aligned.txt")],
)
def test_a_table_in_any_format(name, table):
    check(name, FORMATS[name]([line.split(",") for line in TABLES[table].split("\n")]))


@pytest.mark.parametrize(
    "example",
    [
        "full name,date of birth,passport,note\n1,«Nuria Velt»,«04/03/1980»,«K4471920»,paid\n",
        '"dob" ,"name"\n"r1",«04/03/1980»,"«Nuria Velt»"\n"r2",«23/11/1975»,"«Ilan Morvay»"\n',
        "name,dob,passport,note\n«Nuria Velt»,«04/03/1980»\n«Ilan Morvay»\n",
        "name,dob\n«Nuria Velt»,«04/03/1980»,,\n",
    ],
)
def test_row_names_and_omitted_cells_fit_the_header(example):
    check("a.csv", example)


@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
@pytest.mark.parametrize(
    "row", ["«Velt», «Nuria»,«04/03/1980»,«K4471920»,paid", "«Nuria Velt»,«K4471920X7»,paid"]
)
def test_a_row_that_does_not_fit_is_searched_under_each_label_and_flagged(name, row):
    rows = "name,dob,passport,note\n«Ilan Morvay»,«23/11/1975»,«P8820314»,late\n"
    check(name, f"{rows}{row}\n", code=8)


@pytest.mark.parametrize(
    "example",
    [
        '{"columns": ["full name", "team"], "data": [["«Nuria Velt»", "Sales"]]}',
        '{"data": [[null, "«4.3.80»"], [2, "«5.5.81»"]], "headers": ["n", "dob"]}',
        '{"schema": {"fields": [{"name": "dob", "type": "date"}]}, "rows": [["«4.3.80»"]]}',
        '{"cols": [{"label": "Team"}, {"label": "Passport"}], "rows": [{"c": [{"v": "A7"}, {"v": "«K4471920»"}]}]}',
        '{"fields": ["n", "dob"], "data": [{"n": 1, "dob": "«4.3.80»"}, {"n": 2, "dob": null}]}',
        '{"dob": ["«4.3.80»", "«5.5.81»"], "hired": ["6.6.10"]}',
        '{"dob": {"0": "«4.3.80»", "1": "«5.5.81»"}, "hired": {"0": "6.6.10"}}',
        '{"Item": {"full_name": {"S": "«Nuria Velt»"}, "ssn": {"N": "«536228174»"}}}',
        '{"dob": {"$date": {"$numberLong": "«448070400000»"}}, "$phone": "«4155550132»"}',
        '{"passport": {"current": "«K4471920»", "issued": "2020-05-01", "pages": 32}}',
        '{"email": {"subject": "Hello", "body": "See you"}, "patient": {"ward": "North"}}',
        '{"fields": [{"name": "order_total", "value": "12"}], "order_total": 12}',
        '[{"value": "«K4471920»", "key": "passport"}, {"name": "«Nuria Velt»", "value": 3}]',
        '[{"Name": "dob", "Type": "x", "Value": {"S": "«4.3.80»"}}]',
    ],
)  # fmt: skip
@pytest.mark.parametrize("name", ["a.json", "a.log"])
def test_labels_in_json(name, example):
    check(name, example)


def test_lines_that_tabs_indent_raise_no_flag():
    code = "struct {\n\tchar *\tphone\n\tint\t\tsize\t: 4\n\tint\t\tused\t: 2\n}\n"
    assert redact_file("a.txt", code, code=0) == code


def test_rows_as_json_lines():
    check("a.jsonl", '["name", "dob"]\n["«Nuria Velt»", "«4.3.80»"]\n')


@pytest.mark.parametrize("name", ["a.json", "a.log"])
def test_keys_stay_distinct(name):
    text = '{"Ana@example.org": 1, "ana@example.org": {"ana@example.org": 2}, "b@example.com": 3}'
    assert json.loads(redact_file(name, text)) == {
        "[EMAIL_1]": 1,
        "[EMAIL_1] (2)": {"[EMAIL_1]": 2},
        "[EMAIL_2]": 3,
    }
    assert len(json.loads(redact_file(name, text, "--operator", "remove"))) == 3


def test_a_cell_that_was_text_stays_text():
    table = 'note,more\na@example.com=1+1,"a@example.com+2"\n=1+1,a@example.com"x\n'
    assert list(csv.reader(io.StringIO(redact_file("a.csv", table, "--operator", "remove")))) == [
        ["note", "more"],
        ["'=1+1", "'+2"],
        ["=1+1", '"x'],
    ]


@pytest.mark.parametrize("name", FORMATS)
def test_a_header_holds_across_pieces(name):
    rows = [["days", "employee no."]] + [[str(i % 9), f"«E{i}»"] for i in range(1000, 9000)]
    redacted = redact_file(name, re.sub("[«»]", "", FORMATS[name](rows)))
    assert redacted.count("[ID_NUMBER_") == 8000
