"""What a name leaves behind: its row, column or form, and sensitive facts."""

import csv
import json
import re
from pathlib import Path

import pytest
from docx import Document
from openpyxl import Workbook
from support.pages import drawn_pdf, poppler_text, write_rows
from support.program import hushpage
from support.release import ABSENCES, ACCESS, KEEP, csv_of, redacted
from support.text import RULES


def test_other_peoples_rows_go_whole_and_hers_stays():
    result, _ = redacted(csv_of(ABSENCES), *ACCESS, name="a.csv")
    rows = list(csv.reader(result.splitlines()))
    assert rows[:2] == ABSENCES[:2]
    assert all(re.fullmatch(r"\[[A-Z_]+_\d+\]", cell) for row in rows[2:] for cell in row)


def test_rows_go_from_a_page_and_from_records():
    drawn_pdf(lambda canvas: write_rows(canvas, ABSENCES, [30, 130, 200, 270]))
    keys = [name.lower() for name in ABSENCES[0]]
    Path("a.json").write_text(
        json.dumps([dict(zip(keys, row, strict=True)) for row in ABSENCES[1:]])
    )
    hushpage("redact", "a.pdf", "a.json", *RULES, *ACCESS, "-o", "out")
    for text in (poppler_text("out/a.redacted.pdf"), Path("out/a.redacted.json").read_text()):
        assert all(cell in text for cell in ABSENCES[1])
        assert not any(cell in text for row in ABSENCES[2:] for cell in row)


def test_a_row_is_not_about_whoever_approved_it():
    rows = [["Date", "Reason", "Approved by"], *[["3 May", "Dentist", "Mr Callum Reddy"]] * 3]
    result, _ = redacted(csv_of(rows), *ACCESS, name="a.csv")
    assert (result.count("Dentist"), "Reddy" in result) == (3, False)


def test_a_sensitive_fact_is_flagged_or_removed_unless_it_is_hers():
    text = "Ms Shaw is pregnant, and earns £48,200. Imogen Tarrant has diabetes."
    assert redacted(text, *KEEP) == (text.replace("Shaw", "[PERSON_1]"), {"sensitive"})
    assert redacted(text, *ACCESS) == (
        "Ms [PERSON_1] is [HEALTH_1], and earns £[PAY_1]. Imogen Tarrant has diabetes.",
        set(),
    )
    assert redacted("Diabetes is common. Ms Shaw came.")[1] == set()


DOUBTFUL_FACTS = [
    "Mr Voss, who reports to Ms Imogen Tarrant, has diabetes.",
    "Mr Voss told Ms Imogen Tarrant that she has diabetes.",
    "Ms Imogen Tarrant's husband has diabetes.",
    "Ms Imogen Tarrant says the cleaner has diabetes.",
    "Mr Voss left. Ms Imogen Tarrant asked about his diabetes.",
    "Ms Imogen Tarrant came. Her mother, Mrs Tarrant, has diabetes.",
    "We met Ms Imogen Tarrant. You have diabetes.",
]


@pytest.mark.parametrize("text", DOUBTFUL_FACTS)
def test_a_fact_that_may_be_hers_or_anothers_goes_and_is_flagged(text):
    result, flags = redacted(text, *ACCESS)
    assert (result.endswith("[HEALTH_1]."), flags) == (True, {"sensitive"})


def test_a_fact_in_a_row_is_its_subjects():
    rows = [
        ["Name", "Manager", "Reason"],
        ["Hamish Voss", "Imogen Tarrant", "Cancer"],
        ["Imogen Tarrant", "Hamish Voss", "Migraine"],
    ]
    result, _ = redacted(csv_of(rows), *ACCESS, name="a.csv")
    assert ("Cancer" in result, "Migraine" in result) == (False, True)


def save_table(rows, kind):
    path = Path(f"a.{kind}")
    if kind == "csv":
        path.write_text(csv_of(rows))
    elif kind == "md":
        lines = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
        path.write_text("".join(f"| {' | '.join(line)} |\n" for line in lines))
    elif kind == "xlsx":
        book = Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    elif kind == "docx":
        document = Document()
        table = document.add_table(0, len(rows[0]))
        for row in rows:
            for cell, text in zip(table.add_row().cells, row, strict=True):
                cell.text = text
        document.save(path)
    else:
        columns = [20 + 100 * index for index in range(len(rows[0]))]
        drawn_pdf(lambda canvas: write_rows(canvas, rows, columns))
    return path


def text_left(path, *options):
    hushpage("redact", path, *options, "-o", "out")
    (result,) = Path("out").iterdir()
    if path.suffix == ".pdf":
        return poppler_text(result)
    return hushpage("convert", result, "--to", "text").stdout


# What must go is in braces.
TABLES = {
    "given name first": [
        ["First name", "Surname", "Salary", "Notes"],
        ["Imogen", "Tarrant", "31400", "Promotion due"],
        ["Imogen", "{Shaw}", "{48200}", "{Leaving}"],
    ],
    "surname first": [
        ["Last name", "Forename", "Salary", "Sickness"],
        ["Tarrant", "{Dougal}", "{48200}", "{Gout}"],
        ["Tarrant", "Imogen", "31400", "Migraine"],
    ],
    "a column each": [
        ["Item", "Mr {Hamish Voss}", "Ms Imogen Tarrant"],
        ["Salary", "{48200}", "31400"],
        ["Health", "{Gout}", "Migraine"],
        ["Rating", "{Poor}", "Good"],
    ],
    "a column each, under labels": [
        ["Name", "Imogen Tarrant", "{Hamish Voss}"],
        ["Date of birth", "{2 June 1988}", "{3 May 1971}"],
        ["Salary", "31400", "{48200}"],
        ["Rating", "Good", "{Poor}"],
    ],
    "a form": [
        ["Name", "{Hamish Voss}"],
        ["Date of birth", "{3 May 1971}"],
        ["Manager", "Ms Imogen Tarrant"],
        ["Rating", "{Poor}"],
    ],
    "her form": [
        ["Name", "Imogen Tarrant"],
        ["Date of birth", "{2 June 1988}"],
        ["Health", "Migraine"],
        ["Next of kin", "Mr {Hamish Voss}"],
        ["Condition", "{Gout}"],
    ],
    "a name for several rows": [
        ["Employee", "Days", "Reason"],
        ["{Hamish Voss}", "{14}", "{Dentist}"],
        ["", "{17}", "{Court hearing}"],
        ["Imogen Tarrant", "11", "Moving house"],
        ["", "12", "Migraine"],
        ["Total", "54", "All absences"],
    ],
    "ditto": [
        ["Employee", "Days", "Reason"],
        ["{Hamish Voss}", "{14}", "{Dentist}"],
        ["{ditto}", "{17}", "{Court hearing}"],
        ["Imogen Tarrant", "11", "Moving house"],
    ],
    "a name above its rows": [
        ["Employee", "Days", "Reason"],
        ["{Hamish Voss}", "", ""],
        ["", "{17}", "{Court hearing}"],
        ["Imogen Tarrant", "", ""],
        ["", "11", "Moving house"],
    ],
    "she is the manager": [
        ["Name", "Manager", "Comment"],
        ["{Hamish Voss}", "Imogen Tarrant", "{Warned for theft}"],
        ["{Beatrix Olawale}", "{Callum Reddy}", "Helped Imogen Tarrant"],
        ["Imogen Tarrant", "{Callum Reddy}", "Her mother has {dementia}"],
    ],
}


@pytest.mark.parametrize("kind", ["csv", "md", "xlsx", "docx", "pdf"])
@pytest.mark.parametrize("table", TABLES)
def test_only_her_part_of_a_table_stays(table, kind):
    rows = [[re.sub("[{}]", "", cell) for cell in row] for row in TABLES[table]]
    left = " ".join(text_left(save_table(rows, kind), *RULES, *ACCESS).split())
    cells = [cell for row in TABLES[table] for cell in row]
    secrets = [secret for cell in cells for secret in re.findall("{(.*)}", cell)]
    assert [secret for secret in secrets if re.search(rf"\b{secret}\b", left)] == []
    assert [cell for cell in cells if "{" not in cell and cell not in left] == []


def test_a_title_above_a_table_changes_nothing():
    rows = [[re.sub("[{}]", "", cell) for cell in row] for row in TABLES["a column each"]]
    plain, _ = redacted(csv_of(rows), *ACCESS, name="a.csv")
    titled, _ = redacted("Pay review,,\n" + csv_of(rows), *ACCESS, name="b.csv")
    assert "48200" not in plain
    assert titled.splitlines()[1:] == plain.splitlines()


def test_numbers_go_from_columns_that_only_spaces_part():
    text = (
        "Name              Days    Reason\n"
        "Hamish Voss       14      Dentist\n"
        "Imogen Tarrant    11      Moving house\n"
        "Callum Reddy      17      Court\n"
    )
    lines = redacted(text, *ACCESS)[0].splitlines()
    assert [re.sub(r"\[\w+\]| ", "", line) for line in lines[1::2]] == ["", ""]
    assert lines[::2] == text.splitlines()[::2]


@pytest.mark.parametrize(
    ("row", "stays"),
    [(["Mr Hamish Voss", "Ms Imogen Tarrant"], False), (["Ms Imogen Tarrant", "Mr Voss"], True)],
)
def test_a_row_with_two_parties_is_flagged(row, stays):
    rows = [["Complainant", "Respondent", "Outcome"], [*row, "Final warning"]]
    result, flags = redacted(csv_of(rows), *ACCESS, name="a.csv")
    assert ("Final warning" in result, flags) == (stays, {"shared_record"})


def test_a_table_in_her_file_that_may_be_about_her_is_flagged():
    rows = [["Teacher", "Mark"], ["Mr Hamish Voss", "Good"], ["Mr Callum Reddy", "Fair"]]
    path = save_table(rows, "md")
    assert redacted(path.read_text(), *ACCESS, name="b.md")[1] == set()
    report = "Report for Ms Imogen Tarrant\n\n" + path.read_text()
    assert redacted(report, *ACCESS, name="c.md")[1] == {"shared_record"}


@pytest.mark.parametrize(
    "text",
    [
        "Chair: Mr {}\nDate: 3 May\nVenue: Board room\n",
        "Invoice: Spring order\nContact: Mr {}\nTerms: Thirty days\n",
    ],
)
def test_lines_beside_a_name_stay_where_they_are_no_form_about_it(text):
    assert redacted(text.format("Hamish Voss"), *ACCESS)[0] == text.format("[PERSON_1]")


# Only a model can tell these forms' first lines from headers.
@pytest.mark.real_weights
@pytest.mark.parametrize("kind", ["csv", "docx"])
def test_a_form_may_have_two_pairs_to_a_line(kind):
    rows = [["Employee", "Hamish Voss", "Grade", "Senior"], ["Salary", "48200", "Rating", "Poor"]]
    left = text_left(save_table(rows, kind), *ACCESS)
    assert re.sub(r"\[\w+\]", "", left).split() == ["Employee", "Grade", "Salary", "Rating"]


@pytest.mark.real_weights
@pytest.mark.parametrize(("name", "stays"), [("Imogen Tarrant", True), ("Hamish Voss", False)])
def test_a_payslips_second_table_follows_the_name_in_its_first(name, stays):
    document = Document()
    for rows in (
        [["Employee", name], ["Period", "May"]],
        [["Basic pay", "2,750.00"], ["Tax", "412.20"]],
    ):
        table = document.add_table(0, 2)
        for row in rows:
            for cell, text in zip(table.add_row().cells, row, strict=True):
                cell.text = text
        document.add_paragraph()
    document.save("a.docx")
    left = text_left(Path("a.docx"), *ACCESS)
    assert ("2,750.00" in left, "412.20" in left) == (stays, stays)


def test_a_namesake_in_two_cells_makes_a_first_name_doubtful():
    Path("a.csv").write_text("firstName,last_name\nImogen,Shaw\nImogen,Tarrant\n")
    Path("b.txt").write_text("Then Imogen left.")
    hushpage("redact", "a.csv", "b.txt", *RULES, *KEEP, "-o", "out")
    assert Path("out/a.redacted.csv").read_text().split()[1:] == [
        "[PERSON_1],[PERSON_1]",
        "Imogen,Tarrant",
    ]
    assert Path("out/b.redacted.txt").read_text() == "Then [PERSON_2] left."


def test_a_payslips_amounts_go_unless_it_is_hers():
    slip = "Employee: {}\nPeriod: 01.02.24\n\nBasic pay: {}\nTax: {}\n"
    amounts = ("2,750.00", "412.20")
    assert redacted(slip.format("Hamish Voss", *amounts), *ACCESS) == (
        "Employee: [PERSON_1]\nPeriod: [ROW_1]\n\nBasic pay: [PAY_1]\nTax: [PAY_2]\n",
        set(),
    )
    hers = slip.format("Imogen Tarrant", *amounts)
    assert redacted(hers, *ACCESS) == (hers, set())


@pytest.mark.real_weights
def test_a_forms_labels_and_an_illness_are_no_people():
    Path("a.csv").write_text("Name,Mei Lin Chau\nSalary,47900\nDisciplinary,Final warning\n")
    Path("b.csv").write_text("Surname,Salary,Condition\nHalloran,38400,Asthma\n")
    Path("c.txt").write_text("The salary review is in May.")
    hushpage("redact", "a.csv", "b.csv", "c.txt", "-o", "out")
    left = "".join(path.read_text() for path in sorted(Path("out").iterdir()))
    assert left == (
        "Name,[PERSON_1]\nSalary,47900\nDisciplinary,Final warning\n"
        "Surname,Salary,Condition\n[PERSON_2],38400,Asthma\nThe salary review is in May."
    )
