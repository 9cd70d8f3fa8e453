import ipaddress
import json
import re
from datetime import datetime
from pathlib import Path

import pytest
from support.pages import text_pdf
from support.program import hushpage

VAULT = ("--vault", "names.vault")


@pytest.fixture(autouse=True)
def _passphrase(monkeypatch):
    monkeypatch.setenv("HUSHPAGE_PASSPHRASE", "a long passphrase")


def redact(text, *options, operator="surrogate"):
    words = ("redact", "-", "--detector", "none", "--operator", operator, *options)
    return hushpage(*words, stdin=text.encode()).stdout


def restore(text):
    return hushpage("restore", "-", *VAULT, stdin=text.encode()).stdout


def test_a_person_has_one_stand_in_in_all_forms():
    text = "Ms Nuria Velt; Ms Velt; VELT, Nuria; Dr N. Velt; Mr Ivo Velt; nuria.velt@acme.com"
    masked = redact(text, *VAULT)
    given, surname = re.match(r"Ms ([A-Z][a-z]+) ([A-Z][a-z]+);", masked).groups()
    other = re.search(r"Mr (\w+)", masked)[1]
    assert len({given, surname, other, "Nuria", "Velt", "Ivo"}) == 6
    assert masked == (
        f"Ms {given} {surname}; Ms {surname}; {surname.upper()}, {given}; "
        f"Dr {given[0]}. {surname}; Mr {other} {surname}; "
        f"{given.lower()}.{surname.lower()}@example.com"
    )
    assert restore(masked) == text
    assert restore(f"Hi {given}! {other.upper()}'s {surname}x") == f"Hi Nuria! IVO's {surname}x"
    assert redact("Only Nuria.", *VAULT) == f"Only {given}."


@pytest.mark.parametrize(
    ("label", "value", "shape"),
    [
        ("Phone", "(917) 867-5309", r"\(\d{3}\) 555-01\d\d"),
        ("Phone", "+44 7911 123456", r"\+44 7700 900\d{3}"),
        ("Phone", "06 12 34 56 78", r"06 39 98 \d\d \d\d"),
        ("تلفن", "۰۹۱۲۳۴۵۶۷۸۹", "۰۹[۰-۹]{9}"),
        ("SSN", "536-90-4399", r"9\d\d-1\d-\d{4}"),
        ("NINO", "JG 10 37 59 C", r"QQ \d\d \d\d \d\d A"),
        (
            "Card",
            "4539-1488-0343-6467",
            "4111(-1111){3}|4242(-4242){3}|4012-8888-8888-1881|4000-0566-5566-5556",
        ),
        ("IP", "81.2.69.142", r"(192\.0\.2|198\.51\.100|203\.0\.113)\.\d+"),
        ("IP", "2a02:c7f:1234::9", "2001:db8::[0-9a-f:]+"),
        ("MAC", "3C-1B-44-11-3A-B7", "00-00-5E-00-53-[0-9A-F]{2}"),
        ("Passport", "K4471920", r"[A-Z]\d{7}"),
        ("Address", "12 Larch Road", r"\d\d [A-Z][a-z]+ Road"),
        ("Adresse", "Lindenweg 4", r"[A-Z][a-z]+weg \d"),
        ("Name", "Ольга Петрова", "[А-Я][а-яё]+[ая] [А-Я][а-яё]+[ая]"),
        ("Name", "Γιώργος Παππάς", "[Α-Ω][α-ω]+ [Α-Ω][α-ω]+"),
        ("نام", "رضا احمدی", "[\u0600-\u06ff]+ [\u0600-\u06ff]+"),
        ("姓名", "王小明", "[\u4e00-\u9fff]{3}"),
    ],
)
def test_it_has_the_type_script_and_shape_of_its_value(label, value, shape):
    stand_in = redact(f"{label}: {value}").removeprefix(f"{label}: ")
    assert re.fullmatch(shape, stand_in) and stand_in != value


def test_an_iban_has_its_country_and_a_right_checksum():
    iban = redact("DE89 3704 0044 0532 0130 00").replace(" ", "")
    assert re.fullmatch(r"DE\d{20}", iban) and iban != "DE89370400440532013000"
    assert int("".join(str(int(one, 36)) for one in iban[4:] + iban[:4])) % 97 == 1


def test_no_stand_in_is_a_value_of_the_input_or_given_twice():
    """The input uses up the reserved addresses, and holds an earlier run's stand-ins."""
    ranges = ("192.0.2.0/24", "198.51.100.0/24", "203.0.113.0/24")
    addresses = [str(one) for each in ranges for one in ipaddress.ip_network(each).hosts()]
    names = [f"Mr Vel{a}{b}{c}o" for a in "bcdfgklmnprst" for b in "aeiou" for c in "bcdfgklmnprst"]
    earlier = redact("\n".join(names), *VAULT).splitlines()
    values = [*addresses, *names, *earlier]
    stand_ins = redact("\n".join(values), *VAULT).splitlines()
    assert len(set(stand_ins)) == len(values)
    assert not set(stand_ins) & set(values) and "[" not in "".join(stand_ins)
    assert restore("\n".join(reversed(stand_ins))).splitlines() == values[::-1]


def test_what_has_no_believable_stand_in_gets_a_placeholder():
    assert redact("Blue Heron, PIN: 123", "--term", "Blue Heron") == "[PERSONAL_1], PIN: [SECRET_1]"


FORMATS = [
    "%Y-%m-%d",
    "%d.%m.%Y",
    "%m/%d/%y",
    "%-d %B %Y",
    "%b %-d, %Y",
    "%Y年%-m月%-d日",
    "%Y%m%d",
]


def test_dates_move_alike_and_keep_their_formats():
    days = [datetime(2024, 2, 29), datetime(2023, 3, 4), datetime(2019, 12, 31)]
    text = "; ".join(day.strftime(form) for day in days for form in FORMATS)
    moved = redact(text, *VAULT, operator="date=shift")
    offset = datetime.strptime(moved[:10], FORMATS[0]) - days[0]
    assert 35 <= abs(offset.days) <= 336 and offset.days % 7 == 0
    for index, found in enumerate(moved.split("; ")):
        day, form = days[index // len(FORMATS)] + offset, FORMATS[index % len(FORMATS)]
        assert found == day.strftime(form)
    assert restore(moved) == text
    born = (datetime(1980, 3, 4) + offset).strftime("%Y-%m-%d")
    assert redact("Born 1980-03-04", *VAULT, operator="date=shift") == f"Born {born}"


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("March 22nd, 2024", r"[A-Z]\w+ (\d?1st|2?2nd|2?3rd|\d?[04-9]th|1[123]th), 202\d"),
        ("4. März 2024", r"\d+\. (\w+(uar|ber)|April|Mai|Ju[nl]i|August) 202\d"),
        ("4 марта 2024", r"\d+ [а-я]+[ая] 202\d"),
        ("۱۴۰۲/۰۶/۳۱", "۱۴۰[۱۲۳]/[۰۱][۰-۹]/[۰-۳][۰-۹]"),
        ("31/02/2024", r"\[DATE_1\]"),
    ],
)
def test_a_date_keeps_its_language_and_calendar(text, shape):
    moved = redact(text, operator="date=shift")
    assert re.fullmatch(shape, moved) and moved != text


def test_ranges_and_days_without_a_year_move_with_the_rest():
    first, last = datetime(2024, 3, 4), datetime(2024, 3, 15)
    text = "2024-03-04; 4 March; 4-15 March 2024; March 4 to 15, 2024"
    for _ in range(12):
        moved = redact(text, operator="date=shift").split("; ")
        start = datetime.strptime(moved[0], "%Y-%m-%d")
        end = start + (last - first)
        ranges = [f"{start.day}-{end:%-d %B %Y}", f"{start:%B %-d} to {end:%-d, %Y}"]
        if start.month != end.month:
            dash = "\N{EN DASH}"
            forms = ("%-d %B %Y", "%B %-d, %Y")
            ranges = [f"{start:{form}} {dash} {end:{form}}" for form in forms]
        assert moved[1:] == [f"{start:%-d %B}", *ranges]
    assert redact("4. bis 15. März", operator="date=placeholder") == "[DATE_1]"


def test_a_date_may_move_to_where_another_was():
    weeks = [datetime.fromordinal(738_000 + 7 * week).date().isoformat() for week in range(120)]
    moved = redact("; ".join(weeks), operator="date=shift").split("; ")
    assert len(set(moved)) == len(weeks) and 70 < len(set(moved) & set(weeks)) < 120


def test_only_dates_can_be_shifted():
    assert "date=shift" in hushpage("redact", "-", "--operator", "shift", code=2).stderr


def test_files_of_every_kind_share_the_stand_ins():
    Path("a.json").write_text(json.dumps({"name": "Nuria Velt"}))
    text_pdf("b.pdf", ["Please write to Ms Nuria Velt about the garden."])
    options = ("--detector", "none", "--operator", "surrogate", "--to", "pdf,md", "-o", "out")
    hushpage("redact", "a.json", "b.pdf", *options)
    name = json.loads(Path("out/a.redacted.json").read_text())["name"]
    assert f"Ms {name} about" in Path("out/b.redacted.md").read_text() and "Velt" not in name
