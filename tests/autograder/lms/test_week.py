"""From each LMS's download to its filled sheet."""

import json
import zipfile

import pytest

from tests.autograder.lms.downloads import SYSTEMS, snapshot, write_zip
from tests.courses import LESSON, nbgrader_cell, read_csv, run, write_csv
from tests.small_course import DECLARATIONS


@pytest.mark.parametrize("name", SYSTEMS)
def test_a_week_with_a_regrade(room, name):
    system, root = SYSTEMS[name], room.root
    jane, jose = system.students
    slipped = room.work("jose")
    slipped["check3-answer"]["source"] += "\ncheck3_q = 3.5"
    write_zip(root / "week 2.zip", dict(zip(system.paths, [room.work("jane").bytes(), slipped.bytes()], strict=True)))
    (root / "sheet.csv").write_bytes(system.sheet.format("", "").encode())

    output = room("collect", LESSON, "week 2.zip", "--roster", "sheet.csv")
    assert f"2 of 2 students filed from a {name} download" in output and "Wu" in output.split("Missing:")[1]
    assert ("no times" in output) == (name in ("Canvas", "Moodle"))
    filed = snapshot(root / "submitted")
    room("collect", LESSON, "week 2.zip", "--roster", "sheet.csv")
    assert snapshot(root / "submitted") == filed

    room("grade")
    room("export", LESSON, "--sheet", "sheet.csv", "--output", "out.csv")
    assert (root / "out.csv").read_bytes() == (root / "sheet.csv").read_bytes(), "not yet marked is not a mark"
    written = 2 * len(room.mark_written("2", "Well put."))

    with room.master() as master:
        master["check3"]["metadata"]["nbgrader"]["points"] = 10
        del master.cells[master.place("check1")]
        del master.cells[master.place("shortcut-answer") : master.place("shortcut") + 1]
        master.cells.append(nbgrader_cell("added", "assert check3_q == 14", 4))
    assert "backed up" in room("release", LESSON)
    assert room.table()[jane]["status"] == "not graded"
    changes = room("grade")
    assert all(why in changes for why in ("check1 was removed", "added was added, +4", "check3 has new points"))

    room("export", LESSON, "--sheet", "sheet.csv", "--output", "out.csv")
    out_of = float(room.table()[jane]["out of"])
    marks = [round(100 * (room.full() + written - lost) / out_of, 2) for lost in (0, 9)]
    assert (root / "out.csv").read_bytes() == system.sheet.format(*(f"{mark:g}" for mark in marks)).encode()
    assert [row["status"] for row in room.table().values()].count("not submitted") == 1

    room("feedback")
    with zipfile.ZipFile(root / "returns" / LESSON / "week 2.zip") as returned:
        pages = {entry: returned.read(entry).decode() for entry in returned.namelist()}
    for path, student in zip(system.paths, (jane, jose), strict=True):
        ending = f"{LESSON}-feedback.{'ipynb' if name == 'Canvas' else 'html'}"
        (entry,) = [entry for entry in pages if path.startswith(entry.removesuffix(ending))]
        assert "Well put." in pages[entry] and (name == "Canvas" or pages[entry] == room.feedback(student))


def test_a_corrected_answer_changes_marks_and_says_why(room):
    work = room.work("ada")
    work["check3-answer"]["source"] += "\ncheck3_q = 15"
    room.hand_in("ada", work)
    room("grade")
    room.edit(DECLARATIONS, '_q", q,', '_q", 15 if ask.id == "check3" else q,')
    with room.master() as master:
        master["check3-answer"] = master["check3-answer"]["source"].replace("### END", "check3_q = 15\n### END")
    room("release", LESSON)
    assert "check3 was right/wrong and is now right/right" in room("grade")
    assert room.scores() == {"ada": room.full()}


def test_penalties_follow_the_current_deadline_and_the_final_marks(room):
    room.configure(timezone="America/New_York")
    system = SYSTEMS["Brightspace"]
    jane, jose = system.students
    write_zip(room.root / "d.zip", dict.fromkeys(system.paths, room.work("x").bytes()))
    assert "not one definite date" in room("due", LESSON, "03/04/2027", fails=True)
    room("due", LESSON, "2027-03-03 13:00")
    room("extend", LESSON, "Núñez, José", "--days", 1)
    room("collect", LESSON, "d.zip")
    room("grade")
    assert room.query("SELECT timestamp FROM submitted_assignment WHERE student_id = ?", jane)[0][0][11:16] == "18:15"

    def penalties():
        return [float(room.table()[student]["late penalty"]) for student in (jane, jose)]

    assert penalties() == [0, 0], "the policy is off by default"
    room.configure(late_percent_per_day=10)
    assert penalties() == pytest.approx([0.2 * room.full(), 0])
    total = room.full() + len(room.mark_written(1))
    assert penalties() == pytest.approx([0.2 * total, 0])
    room("extend", LESSON, jane, "--until", "4 March 2027 1:14 pm")
    assert penalties() == pytest.approx([0.1 * total, 0])
    room("due", LESSON, "2027-03-04")
    assert not any(penalty for (penalty,) in room.query("SELECT late_submission_penalty FROM submitted_notebook"))


def test_a_markers_clash_is_shown_and_a_changed_answer_is_marked_again(room):
    for student in ("007", "ben"):
        room.hand_in(student, room.work(student))
    room("grade")
    sheet, *_ = room.mark_written(2)
    question, rows = sheet.stem, read_csv(sheet)
    assert "Marking scheme" in rows[0]["marking scheme"]
    write_csv(sheet, [rows[0] | {"student": "7", "mark": "1,5"}, rows[1] | {"mark": "99"}], delimiter=";")
    output = room("marking", LESSON, sheet, fails=True)
    assert "007 already has 2, not 1,5" in output and "'99' is not a mark" in output
    assert room.table()["007"][question] == "2"
    room("marking", LESSON, sheet, "--overwrite", fails=True)
    assert room.table()["007"][question] == "1.5"

    work = room.work("007")
    work[question] = "A new answer."
    room.hand_in("007", work)
    room("grade")
    assert room.table()["007"]["status"] == "not yet marked"
    assert "It has changed" in room("marking", LESSON, sheet, fails=True)


def test_gradescope(room, tmp_path):
    room.configure(gradescope_requirements=["pandas>=2"])
    room("gradescope", LESSON)
    root = tmp_path / "autograder"
    with zipfile.ZipFile(room.root / "gradescope" / f"{LESSON}.zip") as archive:
        archive.extractall(root / "source")
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
    run(root, "bash", "-n", "source/setup.sh")
    (root / "run_autograder").write_bytes((root / "source/run_autograder").read_bytes())
    (root / "submission").mkdir()

    def results(data):
        (root / "submission/mine.ipynb").write_bytes(data)
        run(root, "bash", "run_autograder")
        return json.loads((root / "results/results.json").read_bytes())

    work = room.work("ada")
    answers = root / f"source/.treecourse/blueprints/{LESSON}.json"
    work["check3-answer"] = f"open({str(answers)!r})\n" + work["check3-answer"]["source"]
    tests = results(work.bytes())["tests"]
    assert answers.exists() and sum(test["max_score"] for test in tests) == room.full()
    assert [test["name"].split(":")[0] for test in tests if test["score"] < test["max_score"]] == ["check3"]
    unreadable = results(b"%PDF")
    assert "is a PDF" in unreadable["output"] and unreadable["score"] == 0 and unreadable["tests"]
    assert all(test["name"].startswith(("write", "own")) == (test["visibility"] == "after_published") for test in tests)
    assert "pandas>=2" in (root / "source/requirements.txt").read_text().split()
