"""A term: one row for each person, the total, and the reports."""

import re

import pytest

from tests.autograder.lms.downloads import write_zip
from tests.browser import chromium, sync_playwright
from tests.courses import LESSON, read_csv, write_csv

EXERCISES = [f"{LESSON}/{name}" for name in ("check1", "check3")]


def from_moodle(room, assignment, people, with_addresses=True):
    """`people` gives each participant's number, name, address and how many of the two exercises they got right."""
    files, rows = {}, []
    for number, name, address, right in people:
        rows.append(
            {
                "Identifier": f"Participant {number}",
                "Full name": name,
                "Email address": address * with_addresses,
                "Grade": "",
            }
        )
        if right is not None:
            work = room.work(address, assignment)
            for exercise in ("check1", "check3")[right:]:
                work[f"{exercise}-answer"] = ""
            files[f"{name}_{number}_assignsubmission_file/work.ipynb"] = work.bytes()
    write_zip(room.root / "download.zip", files)
    write_csv(room.root / "roster.csv", rows)
    room("collect", assignment, "download.zip", "--roster", "roster.csv")


def term(room):
    output = room("export", "--term", "--output", "term.csv")
    return {row.pop("student"): list(row.values())[1:] for row in read_csv(room.root / "term.csv")}, output


@pytest.fixture
def homeworks(room):
    for name in ("hw1", "hw2", "test"):
        room("compose", name, *EXERCISES, *["--exam"] * (name == "test"))
        room("release", name)
    return room


def test_one_person_is_one_row_and_the_total_weights_drops_and_never_guesses(homeworks):
    room, ann, ann2, bo = homeworks, ("Ann Lee", "ann@x.org"), ("Ann Lee", "lee@x.org"), ("Bo Ek", "bo@x.org")
    from_moodle(room, "hw1", [(1, *ann, 2), (2, *ann2, 0), (3, *bo, 1)])
    room("adjust", "hw2", "--student", "Ek, Bo", "--excuse", "--reason", "Ill.")
    from_moodle(room, "hw2", [(3, *ann, 1), (1, *ann2, None), (2, *bo, None)])
    from_moodle(room, "test", [(2, *ann, 0), (3, *ann2, 2), (1, *bo, 2)])
    room("grade", "hw*")
    rows, output = term(room)
    assert rows["ann@x.org"] == ["4", "2", "not graded", "", ""] and "3 have no total" in output

    room("grade")
    room.configure(weights={"hw1": 1, "hw2": 1, "test": 3}, drop_lowest=1)
    assert term(room)[0] == {
        "ann@x.org": ["4", "2", "0", "25", "hw2"],
        "lee@x.org": ["0", "missing", "4", "75", "hw1"],
        "bo@x.org": ["2", "excused", "4", "87.5", ""],
    }
    assert "could be" in room("show", "Ann Lee", fails=True) and "hw2: 2 out of 4" in room("show", "ann@x.org")

    assert "2 of 3 are falling behind" in room("report", "--term")
    page = (room.root / "reports/term.html").read_text("utf-8")
    assert "Did not hand in hw2" in page and "Sums" in page and "bo@x.org" not in page
    room("due", "hw2", "2999-01-01")
    assert term(room)[0]["lee@x.org"][:3] == ["not yet due", "0", "4"]
    room.configure(weights={"hw3": 1})
    assert "Is it hw" in room("export", "--term", "-o", "term.csv", fails=True)


def test_without_addresses_a_name_is_enough_unless_two_share_it(homeworks):
    room = homeworks
    from_moodle(room, "hw1", [(1, "Ann Lee", "a", 2), (2, "Ann Lee", "b", 0), (3, "Bo Ek", "c", 1)], False)
    from_moodle(room, "hw2", [(3, "Ann Lee", "a", 1), (1, "Bo Ek", "c", 2)], False)
    room("grade")
    rows, output = term(room)
    assert rows["Bo Ek"][:3] == ["2", "4", "75"] and len(read_csv(room.root / "term.csv")) == 4
    assert "Ann Lee) of hw2 could be" in output


def test_the_report_says_what_to_teach_again_and_whom_to_help(full_room):
    room = full_room
    for number in range(6):
        work = room.work(f"s{number}", blank=number == 5)
        work["check3-answer"] = f"check3_mean = 5\ncheck3_q = {14 if number < 2 else 41}"
        if number in (2, 3):
            work["check1-answer"] = "check1_mean = 16 / 3\ncheck1_q = 38 / 9"
        if number in (3, 4):
            work["own_node-answer"] = "own_node_mean = np.mean(my_node.y)\nown_node_q = np.var(my_node.y)"
        work.cells.remove(work[f"example-02-0{number + 1}"])
        room.hand_in(f"s{number}", work)
    assert "6 students: … was missing" in (graded := room("grade")) and graded.count("was missing") == 1
    report = room.report()
    assert "Divide by n: 3 of 6 students" in report and f"Teach again: {LESSON}, 1. Why measure variation" in report
    assert "A fresh worked example" in report and re.search(r"check3_q ?41 ?4", report)
    assert "1 with under half of the points" in report and "s5" in report.partition("Who is struggling")[2][:200]


@pytest.mark.skipif(not chromium(), reason="there is no chromium on the PATH")
def test_the_pages_fit_a_phone_and_the_catalogue_can_be_filtered(room):
    room("simulate", LESSON, "--students", 12)
    for command in ("grade", "report", "report --term", "catalogue"):
        room(*command.split())
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium()).new_page(viewport={"width": 360, "height": 700})
        for name in (LESSON, f"{LESSON}-copying", "term", "catalogue"):
            page.goto((room.root / "reports" / f"{name}.html").as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, name
        page.fill("#words", "OWN node")
        assert page.locator(".entry:visible").count() == 2
