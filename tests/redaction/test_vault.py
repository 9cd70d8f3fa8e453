import json
import shutil
import subprocess
from pathlib import Path

import pytest
from support.folders import files_in, write_files
from support.program import ROOT, command, hushpage
from support.text import RULES, redact


@pytest.fixture(autouse=True)
def _passphrase(monkeypatch):
    monkeypatch.setenv("HUSHPAGE_PASSPHRASE", "open sesame")


def restore(text, *options, vault="v", **more):
    return hushpage("restore", "-", "--vault", vault, *options, stdin=text.encode(), **more)


def test_a_text_that_quotes_placeholders_gets_the_fullest_forms():
    redact("VELT wrote from a@example.com. Ms. Nuria Velt signed.", "--vault", "v")
    run = restore(r"Ask [PERSON_1] (EMAIL_1), \[PERSON\_1\], not [PERSON_11] or MY_PERSON_1.")
    assert (
        run.stdout == "Ask Nuria Velt (a@example.com), Nuria Velt, not [PERSON_11] or MY_PERSON_1."
    )
    assert "is known for [PERSON_11]\n" in run.stderr


def test_originals_are_quoted_as_their_new_place_requires():
    redact("at 14 Larkfield Road,\nLeeds LS6 2AB", "--vault", "v")
    assert json.loads(restore('{"a": "[ADDRESS_1]"}').stdout) == {
        "a": "14 Larkfield Road,\nLeeds LS6 2AB"
    }
    assert (
        restore("a,b\n1,at [ADDRESS_1]\n", "--format", "csv").stdout
        == 'a,b\n1,"at 14 Larkfield Road,\nLeeds LS6 2AB"\n'
    )


def test_an_original_as_long_as_its_placeholder_is_quoted_too():
    redact("Name: VELT, Nuri", "--vault", "v")
    assert restore("a,b\n1,[PERSON_1]\n", "--format", "csv").stdout == 'a,b\n1,"VELT, Nuri"\n'


def test_a_later_run_keeps_the_numbers_and_knows_the_names():
    redact("Ms. Nuria Velt", "--vault", "v")
    assert redact("Mr. Oren Tal met Velt", "--vault", "v") == "Mr. [PERSON_2] met [PERSON_1]"
    assert restore("[PERSON_1] [PERSON_2]").stdout == "Nuria Velt Oren Tal"


def test_masked_and_removed_values_are_not_stored():
    redacted = redact("Mr. Tal, a@example.com", "--vault", "v", "--operator", "email=mask")
    assert restore(redacted).stdout == "Mr. Tal, X@XXXXXXX.XXX"


def test_the_vault_is_private_and_notices_every_change():
    redact("Ms. Nuria Velt", "--vault", "v")
    stored = Path("v").read_bytes()
    assert b"Velt" not in stored
    assert Path("v").stat().st_mode & 0o777 == 0o600
    assert [path.name for path in Path().iterdir()] == ["v"]
    for place in (20, 40, 60, len(stored) - 1):
        Path("w").write_bytes(stored[:place] + bytes([stored[place] ^ 1]) + stored[place + 1 :])
        assert "was changed" in restore("[PERSON_1]", vault="w", code=4).stderr
    Path("w").write_bytes(stored.replace(b"vault 2", b"vault 3"))
    assert "newer hushpage" in restore("", vault="w", code=3).stderr


def test_a_wrong_passphrase_or_file_harms_nothing(monkeypatch):
    redact("Ms. Nuria Velt", "--vault", "v")
    stored = Path("v").read_bytes()
    Path("wrong").write_text("guess\n")
    assert redact("Mr. Tal", "--vault", "v", "--passphrase-file", "wrong", code=4) == ""
    assert redact("Mr. Tal", "--vault", "wrong", code=3) == ""
    monkeypatch.delenv("HUSHPAGE_PASSPHRASE")
    assert "HUSHPAGE_PASSPHRASE" in restore("", code=4).stderr
    assert (Path("v").read_bytes(), Path("wrong").read_text()) == (stored, "guess\n")


def test_runs_at_the_same_time_lose_no_entry():
    for i in range(3):
        Path(f"{i}.txt").write_text(f"user{i}@example.com")
    runs = [
        subprocess.Popen(command("redact", f"{i}.txt", *RULES, "--vault", "v", "-o", "out"))
        for i in range(3)
    ]
    assert [run.wait(120) for run in runs] == [0, 0, 0]
    assert sorted(restore("EMAIL_1 EMAIL_2 EMAIL_3").stdout.split()) == [
        f"user{i}@example.com" for i in range(3)
    ]


def test_restore_can_stand_in_the_same_pipeline():
    Path("a.txt").write_text("Ms. Nuria Velt")
    with subprocess.Popen(
        command("redact", "a.txt", *RULES, "--vault", "v"), stdout=subprocess.PIPE
    ) as first:
        assert (
            subprocess.check_output(command("restore", "-", "--vault", "v"), stdin=first.stdout)
            == b"Ms. Nuria Velt"
        )


def test_a_vault_of_version_1_opens():
    vault = ROOT / "tests/data/version-1.vault"
    assert restore("Ms. [PERSON_1], or [PERSON_1]", vault=vault).stdout == "Ms. Nuria Velt, or VELT"
    assert restore("[PERSON_1]", vault=vault).stdout == "Nuria Velt"


def test_a_vault_of_version_1_keeps_its_numbers_and_is_saved_as_version_2():
    shutil.copy(ROOT / "tests/data/version-1-namesakes.vault", "v")
    text = "Mr. Kim Lee, Mr. Lee Kim, Ms. Velt Nuria Marlow, +1 415-555-0147"
    assert (
        redact(text, "--vault", "v") == "Mr. [PERSON_3], Mr. [PERSON_1], Ms. [PERSON_2], [PHONE_1]"
    )
    assert Path("v").read_bytes().startswith(b"hushpage vault 2\n")
    assert redact("Mr. Lee Kim", "--vault", "v") == "Mr. [PERSON_1]"
    assert restore("[PERSON_1], [PERSON_3]").stdout == "Lee Kim, Kim Lee"


def test_files_that_redact_alike_get_their_own_originals_or_a_flag():
    texts = {"a.txt": "Ask Ms. Nuria Velt.", "x/b.txt": "Ask Ms. VELT.", "y/b.txt": "Ask Ms. Velt."}
    write_files("in", texts)
    hushpage("redact", "in", *RULES, "-o", "out", "--vault", "v")
    assert set(files_in("out").values()) == {"Ask Ms. [PERSON_1]."}
    Path("out").rename("moved")
    hushpage("restore", "moved", "-o", "back", "--vault", "v")
    assert list(files_in("back").values()) == list(texts.values())
    run = restore("Ask Ms. [PERSON_1].", code=8)
    assert run.stdout == "Ask Ms. Nuria Velt."
    assert "several inputs were redacted to this text" in run.stderr


def test_what_is_printed_before_a_pipe_closes_can_be_restored():
    Path("a.txt").write_text("".join(f"user{i}@example.org\n" for i in range(30_000)))
    with subprocess.Popen(
        command("redact", "a.txt", *RULES, "--vault", "v"), stdout=subprocess.PIPE
    ) as run:
        first = run.stdout.readline().decode()
        run.stdout.close()
    assert sorted(path.name for path in Path().iterdir()) == ["a.txt", "v"]
    assert restore(first).stdout == "user0@example.org\n"


def test_a_later_run_looks_for_sure_values_but_not_for_guesses():
    assert redact("Ms. Velt: call 4471 9203.", "--vault", "v") == "Ms. [PERSON_1]: call [PHONE_1]."
    assert redact("Velt has lot 4471 9203.", "--vault", "v") == "[PERSON_1] has lot 4471 9203."
