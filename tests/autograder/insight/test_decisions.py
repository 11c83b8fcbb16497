"""Decisions outlive regrading, can be undone, and show everywhere."""

import getpass

import pytest

from tests.autograder.lms.downloads import SYSTEMS
from tests.courses import LESSON, read_csv

WRONG = "check1_mean, check1_q = 16 / 3, {}"


def hand_in(room, student, q, **files):
    work = room.work(student)
    work["check1-answer"] = WRONG.format(q)
    room.hand_in(student, {work.file_name: work.bytes()} | files)
    return room("grade")


def in_formgrader(room, student, cell):
    """The mark and the comment above it, straight from nbgrader's tables."""
    mine = """JOIN base_cell c ON c.id = t.cell_id JOIN submitted_notebook n ON n.id = t.notebook_id
              JOIN submitted_assignment s ON s.id = n.assignment_id WHERE s.student_id = ? AND c.name = ?"""
    mark = room.query(f"SELECT coalesce(manual_score, auto_score) FROM grade t {mine}", student, cell)
    return mark[0][0], room.query(f"SELECT auto_comment FROM comment t {mine}", student, f"{cell}-answer")[0][0]


def test_an_adjusted_mark_outlives_regrading_waits_when_the_answer_changes_and_can_be_undone(room):
    hand_in(room, "ada", 13.5)
    room("adjust", LESSON, "check1", "--student", "ADA", "--points", 1.5, "--reason", "=Good <b>working</b>")
    room("release", LESSON)
    room("grade", "--force")
    room("feedback")
    words = "check1 is set to 1.5: =Good <b>working</b>"
    assert (room.table()["ada"]["check1"], room.table()["ada"]["decisions"]) == ("1.5", words)
    assert in_formgrader(room, "ada", "check1") == (1.5, words) and "=Good &lt;b&gt;working" in room.feedback("ada")

    assert "up for review" in hand_in(room, "ada", 99)
    room("grade", "--force")
    assert room.table()["ada"]["check1"] == "" and "check1.csv" in room("marking", LESSON)
    hand_in(room, "ada", 13.5)
    assert room.table()["ada"]["check1"] == "1.5"

    room("adjust", LESSON, "check1", "--student", "ada", "--undo")
    assert in_formgrader(room, "ada", "check1") == (1, None) and "decisions" not in room.table()["ada"]
    assert f"(by {getpass.getuser()}, " in (log := room("adjust", LESSON)) and "Undone by" in log


def test_a_waiver_reaches_later_work_and_undoing_it_brings_marks_by_hand_back(room):
    hand_in(room, "ada", 99)
    room.mark_written(1)
    for exercise in ("check1", "why_squares"):
        room("adjust", LESSON, exercise, "--waive", "--reason", "A misprint.")
    assert "not this grader's" not in hand_in(room, "bob", 99)
    assert [(row["check1"], row["why_squares"]) for row in room.table().values()] == [("2", "3")] * 2
    room("feedback")
    assert (
        "everybody gets its points: A misprint." in room.feedback("bob")
        and in_formgrader(room, "bob", "check1")[0] == 2
    )
    for exercise in ("check1", "why_squares"):
        room("adjust", LESSON, exercise, "--waive", "--undo")
    assert [(row["check1"], row["why_squares"]) for row in room.table().values()] == [("1", "1"), ("1", "")]


def test_an_excusal_is_no_zero_and_a_late_penalty_can_be_waived(room):
    room.configure(late_percent_per_day=50)
    room("due", LESSON, "2027-03-04")
    for student in ("ada", "4021"):
        hand_in(room, student, "38 / 3", **{"timestamp.txt": b"2027-03-05 12:00:00 UTC"})
    room("adjust", LESSON, "--student", "ada", "--on-time", "--reason", "The server was down.")
    room("adjust", LESSON, "--student", "4021", "--excuse", "--reason", "Ill.")
    room("grade", "--force")
    table = room.table()
    assert float(table["ada"]["total"]) == room.full() and (table["4021"]["status"], table["4021"]["total"]) == (
        "excused",
        "",
    )
    (room.root / "sheet.csv").write_text(SYSTEMS["Canvas"].sheet.format("", ""), "utf-8")
    room("export", LESSON, "--sheet", "sheet.csv", "-o", "out.csv", fails=True)  # ada is not in it
    assert "EX" in next(row for row in read_csv(room.root / "out.csv") if row["ID"] == "4021").values()

    shown = room("show", "Ada", LESSON)
    assert all(words in shown for words in ("12.0 hours late, penalty 0", "The server was down.", "those of 'ada'"))
    room("adjust", LESSON, "--student", "ada", "--on-time", "--undo")
    assert float(room.table()["ada"]["total"]) == room.full() / 2


def test_show_gives_the_numbers_the_answer_the_right_one_and_why(room):
    hand_in(room, "ada", "38 / 9")
    shown = room("show", "ada")
    assert all(
        words in shown for words in ("check1: 1 / 2", "Q of 3, 5, 8", "answered 4.22", "right: 12.66", "dividing by n")
    )
    assert "own_node" not in shown and "own_node: 2 / 2" in room("show", "ada", LESSON)
    assert "The nearest are: ada" in room("show", "adda", fails=True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("check1 --student ada --points 3 --reason x", "out of 2"),
        ("check1 --student ada --points nan --reason x", "out of 2"),
        ("chek1 --student ada --points 1 --reason x", "Is it check1"),
        ("check1 --student eve --points 1 --reason x", "Nobody is known"),
        ("check1 --student ada --points 1", "--reason"),
        ("check1 --student ada --waive --reason x", "not one decision"),
        ("--student ada --excuse --on-time --reason x", "not one decision"),
        ("check1 --student ada --undo", "no such decision"),
    ],
)
def test_a_faulty_decision_changes_nothing(room, arguments, cause):
    hand_in(room, "ada", 99)
    assert cause in room("adjust", LESSON, *arguments.split(), fails=True)
    assert "No decisions" in room("adjust", LESSON) and room.table()["ada"]["check1"] == "1"
