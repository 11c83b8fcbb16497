"""A mark by hand belongs to the answer, and the points, that it was given for."""

import base64
import io

from bs4 import BeautifulSoup
from matplotlib.image import imsave

from tests.courses import LESSON, read_csv


def question_of(work):
    return work.written()[0]["id"]


def picture(shade):
    imsave(png := io.BytesIO(), [[(shade, 0.0, 0.0)]])
    return base64.b64encode(png.getvalue()).decode()


def test_they_are_set_aside_for_a_new_answer_and_come_back_with_the_old_one(room):
    first, second = room.work("ada"), room.work("ada")
    for work in (first, second):
        work["check3-answer"]["source"] += "\ncheck3_q = 3.5"
        work["check1-answer"]["source"] += " + 1"
    second.add("check3_q = 14\n" + second["check3"]["source"], after="check3")
    second[question_of(first)] = "Something else."
    room.hand_in("ada", first)
    room("grade")
    room.mark_written(1, "Too short.")
    room.mark_by_hand("ada", "check3", manual_score=0)
    room.mark_by_hand("ada", "check1", manual_score=0.5, extra_credit=0.25)
    before = room.table()["ada"]
    room("feedback")
    assert "adjusted this mark from 1 to 0.5" in room.feedback("ada") and "0.25 of extra credit" in room.feedback("ada")

    room.hand_in("ada", second)
    output = room("grade")
    assert "check3 has a new answer, so the mark 0 for the old one is set aside" in output
    assert "the mark 1 with the comment 'Too short.'" in output and "'Too short.'" in room.report()
    after = room.table()["ada"]
    assert (float(after["check3"]), after["check1"], after[question_of(first)]) == (room.points()["check3"], "0.75", "")
    room("feedback")
    assert room.feedback("ada").count("Too short.") == len(first.written()) - 1

    room.hand_in("ada", first)
    assert "holds again" in room("grade")
    assert room.table()["ada"] == before


def test_changing_a_questions_points_sends_its_marks_back_for_review(room):
    work = room.work("ada")
    question = question_of(work)
    room.hand_in("ada", work)
    room("grade")
    room.mark_written(2)
    with room.master() as master:
        master[question]["metadata"]["nbgrader"]["points"] = 10
    assert "1 marks by hand are back for review" in room("release", LESSON)
    room("grade")
    assert (room.table()["ada"]["status"], room.table()["ada"][question]) == ("not yet marked", "")
    room("marking", LESSON)
    (row,) = read_csv(room.root / "marking" / LESSON / f"{question}-2.csv")
    assert "it was given 2" in row["note"] and row["out of"] == "10"


def test_pictures_and_formulas_reach_the_marker_and_the_student(room):
    work, pictures = room.work("ada"), [picture(shade) for shade in (0.1, 0.5, 0.9)]
    big = base64.b64encode(base64.b64decode(pictures[1]) + bytes(300_000)).decode()
    cell = work[question_of(work)]
    cell["attachments"] = {"my photo.png": {"image/png": [pictures[0][:8], pictures[0][8:]]}}
    cell["source"] = (
        f"![a](attachment:my%20photo.png) ![](data:image/png;base64,{big}) <img src='scan (1).png' width=9>\n\n"
        r"So $Q = \frac{38}{3}$, $\href{javascript:go()}{x} \text{<script>go()</script>}$ ![](http://localhost/x.png)"
    )
    room.hand_in("ada", {work.file_name: work.bytes(), "scan (1).png": base64.b64decode(pictures[2])})
    room("grade")
    room("feedback")
    room("marking", LESSON)
    wanted, folder = [pictures[0], big, pictures[2]], room.root / "marking" / LESSON
    (row,) = read_csv(folder / f"{cell['id']}.csv")
    assert [base64.b64encode((folder / path).read_bytes()).decode() for path in row["pictures"].split()] == wanted
    addresses = [row["pictures"].split(), [f"data:image/png;base64,{data}" for data in wanted]]
    for page, sources in zip(
        [(folder / f"{cell['id']}.html").read_text(), room.feedback("ada")], addresses, strict=True
    ):
        answer = BeautifulSoup(page, "html.parser").select_one(".written")
        assert [image["src"] for image in answer.select("img")] == sources
        assert answer.select("math mfrac") and "$" not in answer.text and not answer.select("script, [href]")

    room.mark_written(1)
    cell["attachments"]["my photo.png"]["image/png"] = pictures[2]
    room.hand_in("ada", work)
    assert "set aside" in room("grade"), "a new photo is a new answer"
