"""The right student, attempt, column and scale; or else no mark, and the reason."""

import io
import json
import unicodedata
import zipfile

import nbformat
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.basics.spelling import folder_name
from tests.autograder.lms.downloads import BLANK, RIGHT, WRONG, write_zip
from tests.courses import LESSON, read_csv

CANVAS = "Student,ID,SIS Login ID,hw2 (501)\n    Points Possible,,,10.00\n"
MOODLE = "Identifier,Full name,Group,Grade,Maximum Grade\n"


def test_an_older_canvas_download_never_replaces_a_newer(homework):
    homework.sheet(CANVAS + '"Doe, Jo",4021,jdoe,\n"Wu, Li",2027,lwu,\n')
    assert "Late, by Canvas's clock: doejo (4021)" in homework.collect({"doejo_LATE_4021_900_2027_12_hw2.ipynb": RIGHT})
    homework.collect({"doejo_4021_88_hw2.ipynb": WRONG}, "--roster", "sheet.csv")
    homework.export()
    assert homework.column("hw2 (501)") == ["10.00", "10", ""]
    assert "Late, by Canvas's clock (1)" in homework.room.report("hw2")
    homework.collect({"doejo_4021_1000_hw2.ipynb": WRONG})  # they went back to their first answer
    homework.export()
    assert homework.column("hw2 (501)")[1] == "0"
    assert len(list(homework.root.glob("attempts/4021/hw2/*"))) == 2


def test_without_times_a_step_back_needs_the_instructors_word(homework):
    homework.sheet(MOODLE + "Participant 7,Al Ash,,,10\n")
    name = "Al Ash_7_assignsubmission_file/hw2.ipynb"
    homework.collect({name: RIGHT})
    assert "--latest" in homework.collect({name: BLANK}, fails=True)
    write_zip(homework.root / "old.zip", {zipfile.ZipInfo(name, (2020, 1, 1, 0, 0, 0)): homework.notebook(WRONG)})
    assert "older files" in homework.room("collect", "hw2", "old.zip", fails=True)
    assert "Moodle silently skips" in homework.export() and homework.column("Grade") == ["10"]
    homework.collect({name: BLANK}, "--latest")
    homework.export()
    assert homework.column("Grade") == ["0"] and len(list(homework.root.glob("attempts/7/hw2/*"))) == 3


PAIRS = [
    ("रमा", "रमी"),
    ("Lê", "Lé"),
    ("O'Neil", "O Neil"),
    ("a" * 120 + "b", "a" * 120 + "c"),
    ("ann.lee", "lee.ann"),
    ("a?b", "a*b"),
]


@pytest.mark.parametrize("options", [[], ["--roster", "sheet.csv"]])
def test_different_people_are_never_merged(homework, options):
    names = [name for pair in PAIRS for name in pair][: None if options else -2]
    homework.sheet("username,hw2\n" + "".join(f"{name},\n" for name in names))
    files = {f"{unicodedata.normalize('NFD', name)}.ipynb": [RIGHT, WRONG][n % 2] for n, name in enumerate(names)}
    homework.collect(files, *options)
    homework.export(fails=not options)  # without a roster, a shortened name cannot be traced to its row
    assert homework.column("hw2") == (["10", "0"] * 6 if options else ["10", "0"] * 3 + ["", "", "10", "0"])


@given(st.text(min_size=1), st.text(min_size=1))
def test_a_folders_name_is_safe_and_its_own(first, second):
    assert (folder_name(first) == folder_name(second)) == (
        unicodedata.normalize("NFC", first) == unicodedata.normalize("NFC", second)
    )
    assert "/" not in folder_name(first) and folder_name(first)[0] != "." and len(folder_name(first).encode()) <= 100


def test_a_stranger_never_takes_a_students_row(homework):
    homework.sheet("username,name,hw2\nlee,Ann Lee,\nx1,Lê Minh,\nx2,José Ruiz,\nkim,Bo Kim,\n")
    names = ["tom_lee", "lee_tom", "Lé Minh", "ruiz_jose", "kim_hw2_final (2)"]
    output = homework.collect({f"{name}.ipynb": RIGHT for name in names}, "--roster", "sheet.csv", fails=True)
    assert output.count("is not in sheet.csv") == 3
    homework.export(fails=True)
    assert homework.column("hw2") == ["", "", "10", "10"]


def test_each_member_of_a_moodle_group_gets_its_mark(homework):
    homework.sheet(
        MOODLE
        + "Participant 10,Al Ash,Team 12,,10\nParticipant 11,Bo Birch,Team 12,,10\nParticipant 12,Cy Cedar,Team 21,,10\n"
    )
    homework.collect({"Team 12_12_assignsubmission_file/hw2.ipynb": RIGHT})
    homework.export()
    assert homework.column("Grade") == ["10", "10", ""]
    homework.collect({"Team 12_12_assignsubmission_file/hw2.ipynb": RIGHT}, "--roster", "sheet.csv")
    assert {row["name"]: row["total"] for row in homework.room.table("hw2").values()} == {
        "Al Ash": "10",
        "Bo Birch": "10",
        "Cy Cedar": "",
    }


def test_a_moodle_number_that_is_somebody_elses_gets_no_mark(homework):
    homework.sheet("Identifier,Full name,Grade\nParticipant 12,Cy Cedar,\nParticipant 13,Tom Lee,\n")
    homework.collect(
        {"Team A_12_assignsubmission_file/hw2.ipynb": RIGHT, "Ann Lee_13_assignsubmission_file/hw2.ipynb": RIGHT}
    )
    assert "that number is Cy Cedar's" in homework.export(fails=True)
    assert homework.column("Grade") == ["", ""]


def test_each_member_of_a_canvas_group_gets_its_latest_mark(homework):
    homework.sheet(CANVAS + '"Ash, Al",1,al,\n"Birch, Bo",2,bo,\n"Cedar, Cy",3,cy,\n')
    homework.sheet(
        "name,canvas_user_id,login_id,group_name\nAl,1,al,Team A\nBo,2,bo,Team A\nCy,3,cy,Team B\n", "groups.csv"
    )
    options = ["--roster", "sheet.csv", "--groups", "groups.csv"]
    homework.collect({"teama_1_50_hw2.ipynb": WRONG}, *options)
    homework.collect({"teama_2_60_hw2.ipynb": RIGHT}, *options)
    homework.export()
    assert homework.column("hw2 (501)")[1:] == ["10", "10", ""]


def test_a_column_of_tutorial_groups_spreads_no_mark(homework):
    homework.sheet('Student,ID,Group,hw2 (501)\n"Ash, Al",1,Monday,\n"Birch, Bo",2,Monday,\n')
    homework.collect({"ashal_1_50_hw2.ipynb": RIGHT}, "--roster", "sheet.csv")
    assert "out of 10, unscaled" in homework.export()
    assert homework.column("hw2 (501)") == ["10", ""]


def test_only_the_assignments_own_column_is_written_and_a_replaced_mark_is_named(homework):
    homework.collect({"doejo_4021_88_hw2.ipynb": RIGHT})
    for titles in (["HW1"], ["HW1", "Essay"], ["hw2 resit"], ["hw20"]):
        homework.sheet(f"Student,ID,{','.join(f'{t} (5)' for t in titles)}\nDoe,4021,7\n")
        assert "Name it with --column" in homework.export(fails=True) and not (homework.root / "out.csv").exists()
    assert "Name it with --column" in homework.export("--column", "hw2", fails=True)
    homework.sheet("Student,ID,HW1 (4),HW 02 (5)\nDoe,4021,7,8.00\n")
    assert "4021 Doe had 8.00 in the sheet, and now has 10" in homework.export()
    assert read_csv(homework.root / "out.csv") == [{"Student": "Doe", "ID": "4021", "HW1 (4)": "7", "HW 02 (5)": "10"}]


def test_workbooks_serve_as_rosters_grade_sheets_and_marking_sheets(room):
    def save(name, rows):
        book = openpyxl.Workbook()
        book.active.append(["Notes for myself"])
        sheet = book.create_sheet("Marks")
        for row in [["Spring term"], [], *rows]:
            sheet.append(row)
        book.save(room.root / name)

    save(
        "class.xlsx",
        [
            ["Student", "ID", "Node impurity (9)", "Double"],
            ["Points Possible", None, 1000],
            ["=Doe", 4021.0, None, "=C5*2"],
        ],
    )
    write_zip(room.root / "d.zip", {"doe_4021_5_a.ipynb": room.work("doe").bytes()})
    room("collect", LESSON, "d.zip", "--roster", "class.xlsx")
    room("grade")
    room("marking", LESSON)
    for sheet in room.root.glob("marking/*/*.csv"):
        (row,) = read_csv(sheet)
        save("marked.xlsx", [["reference", "mark"], [row["reference"], float(row["out of"])]])
        room("marking", LESSON, "marked.xlsx")
    for output in ("out.xlsx", "out.csv"):
        room("export", LESSON, "--sheet", "class.xlsx", "-o", output)
    filled = openpyxl.load_workbook(room.root / "out.xlsx")["Marks"]
    assert (filled["C5"].value, filled["D5"].value) == (1000, "=C5*2") and ",4021,1000" in (
        room.root / "out.csv"
    ).read_text()
    room.hand_in("=cmd", room.work("x"))
    room("export", LESSON, "-o", "table.xlsx")
    assert {cell.data_type for cell in openpyxl.load_workbook(room.root / "table.xlsx").active["A"]} == {"s"}


def test_canvas_gets_feedback_in_the_kind_of_file_that_was_handed_in(homework):
    packed = write_zip(io.BytesIO(), {"hw2.ipynb": homework.notebook(RIGHT)}).getvalue()
    tricky = homework.notebook("```\n<script>x</script>")
    write_zip(homework.root / "d.zip", {"al_1_5_mine.ipynb": tricky, "al_1_6_notes.txt": b"", "bo_2_7_all.zip": packed})
    for command in (["collect", "hw2", "d.zip"], ["grade"], ["feedback"]):
        homework.room(*command)
    with zipfile.ZipFile(homework.root / "returns/hw2/d.zip") as returned:
        assert returned.namelist() == ["al_1_5_hw2-feedback.ipynb", "bo_2_7_feedback.zip"]
        notebook = json.loads(returned.read("al_1_5_hw2-feedback.ipynb"))
    nbformat.validate(notebook)
    assert (
        "**0** out of 10" in notebook["cells"][0]["source"]
        and "````python\n```\n<script>" in notebook["cells"][1]["source"]
    )


def test_an_extension_needs_one_known_student_and_keeps_its_hour(homework):
    room = homework.room
    room.configure(timezone="America/New_York")
    homework.sheet(CANVAS + '"Doe, Jo",1,jdoe,\n"Doe, Jo",2,jdoe2,\n"Wu, Li",3,lwu,\n')
    homework.collect({"doejo_1_5_hw2.ipynb": RIGHT}, "--roster", "sheet.csv")
    room("due", "hw2", "2027-03-14 01:30")
    assert "could be 1 (Doe, Jo) or 2 (Doe, Jo)" in room("extend", "hw2", "Jo Doe", "--days", 1, fails=True)
    assert "The nearest are: 3 (Wu, Li)" in room("extend", "hw2", "Lee Wu", "--days", 1, fails=True)
    assert not room.query("SELECT * FROM treecourse_extension")
    assert "3 (Wu, Li) has until Mon 15 Mar 2027, 01:30" in room("extend", "hw2", "LWU", "--days", 1)
    assert "waits for work under that name" in room("extend", "hw2", "newcomer", "--days", 1, "--unlisted")
