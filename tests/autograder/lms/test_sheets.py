"""Grade sheets as spreadsheets save them."""

import csv
import io

import pytest

from autograder.basics.errors import CourseError
from autograder.lms.grade_column import grade_column, maximum_of
from autograder.lms.roster import Roster
from tests.autograder.lms.downloads import SYSTEMS
from tests.courses import LESSON


def rewritten(text, **options):
    out = io.StringIO()
    csv.writer(out, **options).writerows(csv.reader(io.StringIO(text)))
    return out.getvalue()


SAVED = {
    "semicolons": lambda text: rewritten(text, delimiter=";").encode(),
    "unicode text": lambda text: rewritten(text, delimiter="\t", quoting=csv.QUOTE_ALL).encode("utf-16"),
    "windows": lambda text: text.encode("cp1252"),
    "a title and gaps": lambda text: f"Marks for week 2\n\n{text}\n,,,\n".encode(),
    "capitals": lambda text: (text.partition("\n")[0].upper() + "\n" + text.partition("\n")[2]).encode(),
}


def reading(path):
    roster = Roster(path)
    column = grade_column(roster, LESSON, None, ["Week_2"])
    return roster.system, [(each.id, each.name) for each in roster.students], column, maximum_of(roster, column)


@pytest.mark.parametrize("how", SAVED)
@pytest.mark.parametrize("name", SYSTEMS)
def test_a_resaved_sheet_reads_the_same_and_is_written_back_unchanged(tmp_path, name, how):
    text = SYSTEMS[name].sheet.format("", "").lstrip("\ufeff")
    (clean := tmp_path / "clean.csv").write_bytes(text.encode())
    (saved := tmp_path / "saved.csv").write_bytes(SAVED[how](text))
    assert reading(saved) == reading(clean)
    assert (reading(clean)[0], len(reading(clean)[1]), reading(clean)[3]) == (name, 3, 100)
    assert Roster(saved).table.saved_as(saved) == saved.read_bytes()


@pytest.mark.parametrize(
    ("text", "maximum"),
    [
        ("LastName,FirstName,ID,Node impurity (1)\nPoints Possible,,,40.00\nDoe,Jo,1,", 40),
        ("Student,ID,Node impurity (1)\n,,Manual Posting\n,,40.00\nDoe,1,", 40),
        ('Student,ID,Node impurity (1)\n,,"1,000.00"\nDoe,1,', 1000),
        ("Student;ID;Node impurity (1)\n;;1.000,50\nDoe;1;", 1000.5),
        ("Student,ID,Node impurity (1)\nDoe,1,7", None),
        ('Username,"Node impurity [Total Pts: 1,000 Score] |2"\njo,', 1000),
        ("Username,Node impurity [Total Pts: 1.000 Score] |2\njo,", 1000),
        ("Username,Node impurity [Total Pts: 1\u00a0000 Score] |2\njo,", 1000),
        ('Username,"Node impurity [Total Pts: 12,5 Score] |2"\njo,', 12.5),
        ("Identifier,Grade,Maximum Grade\nParticipant 1,,10.000", 10),
    ],
)
def test_the_maximum_however_it_is_written(tmp_path, text, maximum):
    (tmp_path / "sheet.csv").write_text(text, encoding="utf-8")
    assert reading(tmp_path / "sheet.csv")[3] == maximum


def test_a_german_moodle_sheet_gets_decimal_commas(room):
    sheet = "ID;Vollständiger Name;Bewertung;Bestwertung\nTeilnehmer/in5512;Jane Doe;{};10,00\n"
    (room.root / "sheet.csv").write_text(sheet.format(""), encoding="cp1252")
    room.hand_in("5512", room.work("jane"))
    room("grade")
    room("export", LESSON, "--sheet", "sheet.csv", "--output", "out.csv", "--unmarked-as-zero")
    mark = f"{10 * room.full() / float(room.table()['5512']['out of']):.2f}".rstrip("0").replace(".", ",")
    assert (room.root / "out.csv").read_text("cp1252") == sheet.format(mark)


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"", "no header row"),
        (b"PK\x03\x04", "cannot be read as a workbook"),
        (b"Student,ID,A (1),B (2)\nx,1,,\n", "--column"),
        (b"Student,ID,Node impurity (1)\nPoints Possible,,#REF!\n", "maximum mark as '#REF!'"),
        (b"Student,ID,A (1)\nDoe, Jane,1,5\n", "line 2"),
    ],
)
def test_a_sheet_that_cannot_be_understood_says_why(tmp_path, contents, cause):
    (tmp_path / "sheet.csv").write_bytes(contents)
    with pytest.raises(CourseError, match=cause):
        reading(tmp_path / "sheet.csv")
