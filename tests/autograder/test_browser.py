"""JupyterLab and Formgrader, in a real browser."""

import re
from shutil import unpack_archive

import pytest

from tests.browser import Lab, chromium, jupyterlab
from tests.courses import LESSON

pytestmark = pytest.mark.skipif(not chromium(), reason="there is no chromium on the PATH")


def test_a_student_answers_validates_and_explores(released, tmp_path):
    unpack_archive(released / "handouts" / f"{LESSON}.zip", tmp_path / "home")
    with jupyterlab(tmp_path / "home") as page:
        lab = Lab(page, f"{LESSON}/{LESSON}.ipynb")
        lab.run("import numpy")
        lab.run("check1_q = ", "check1_mean = 16 / 3\ncheck1_q = 19 / 3")
        lab.expect(lab.run('lesson.check("check1"'), "dividing by n - 1")
        verdict = " ".join(lab.validate().partition('"check2"')[0].split())
        assert "dividing by n - 1" in verdict and verdict.count("that check counts.") >= 1
        assert not re.search(r"\w\.\.\. ", verdict), "a line is cut off"

        lab.run("check1_q = ", "check1_mean = 16 / 3\ncheck1_q = 12.67")
        lab.expect(lab.run('lesson.check("check1"'), re.compile("✓ Right: check1_q"))
        report = lab.validate()
        assert '"check2"' in report and '"check1"' not in report

        explorer = lab.run("explorers.move_the_constant")
        before = explorer.locator("img").get_attribute("src")
        explorer.locator(".noUi-handle").first.press("ArrowRight")
        explorer.locator(f'img:not([src="{before}"])').wait_for()

        lab.restart()
        lab.reload()
        page.get_by_text("model not found").wait_for(state="attached")
        assert not page.get_by_text("model not found").is_visible() and explorer.locator("img").is_visible()
        assert explorer.get_by_text("run the set-up cell at the top, and then this cell again").is_visible()
        lab.run("import numpy")
        lab.run("explorers.move_the_constant").locator(".noUi-handle").first.wait_for()


def test_a_check_that_comes_too_soon_or_meets_an_endless_loop_ends_in_a_message(home):
    with jupyterlab(home) as page:
        lab = Lab(page, f"{LESSON}.ipynb")
        lab.run("import numpy")
        lab.expect(lab.run('lesson.check("check1"'), "Not attempted")
        lab.run("def node_impurity", "def node_impurity(y):\n print('the rows:', len(y))\n while True: pass")
        check = lab.run('lesson.check("write_node_impurity"')
        lab.expect(check, re.compile("did not finish.*Does every loop end.*the rows: 2", re.S))
        assert "Traceback" not in page.locator(".jp-Notebook").inner_text()


def test_a_practice_problem_wrong_and_then_right(released, tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "home/practice.ipynb").write_bytes(
        (released / "handouts/one-file/practice/practice.ipynb").read_bytes()
    )
    with jupyterlab(tmp_path / "home") as page:
        lab = Lab(page, "practice.ipynb")
        lab.run_all()
        lab.expect(lab.run("practice.new(", 'given = practice.new("02-node-impurity/own_node")'), "/own_node")
        lab.expect(lab.run("practice.answer(", "practice.answer(np.mean(given.y), np.var(given.y))"), "dividing by n")
        right = "practice.answer(np.mean(given.y), np.var(given.y) * len(given.y))"
        lab.expect(lab.run("practice.answer(", right), re.compile("✓ Right.*✓ Right", re.S))

        lab.expect(lab.run("practice.weak_spot()", 'practice.new("own_constant");'), "/own_constant")
        assert page.get_by_text("has made way for a newer one").count() == 1
        lab.expect(lab.run("practice.answer("), "right for the problem before")
        lab.restart()
        lab.expect(lab.run("practice = Practice()"), re.compile("You left this problem open.*own_constant", re.S))
        lab.expect(lab.run("practice.answer(", "practice.answer(-1)"), "Wrong")
        lab.expect(lab.run("practice.topics()"), re.compile("02-node-impurity: 0 of.*go back over it", re.S))


def test_formgrader_grades_and_a_mark_given_there_reaches_feedback_and_the_export(room):
    work = room.work("ada")
    question = work.written()[0]["metadata"]["nbgrader"]["grade_id"]
    work[question] = (
        "My words <script>window.hacked = true</script> [here](javascript:steal()) ![lost](attachment:x.png)"
    )
    room.hand_in("ada", {work.file_name: work.bytes(), "timestamp.txt": b"2027-03-05 12:00:00 UTC"})
    room.configure(late_percent_per_day=50)
    room("due", LESSON, "2027-03-04")
    with jupyterlab(room.root) as page:
        page.goto(f"/formgrader/manage_submissions/{LESSON}")
        page.locator("td.autograde a").click()
        page.get_by_text("Successfully autograded").wait_for()
        assert room.scores() == {"ada": room.full()}

        page.goto(f"/formgrader/submissions/{room.query('SELECT id FROM submitted_notebook')[0][0]}/")
        page.wait_for_load_state("networkidle")
        assert page.get_by_text("Marking scheme").first.is_visible() and not page.evaluate("window.hacked")
        assert page.get_by_text("My words").is_visible() and not page.locator("a[href*=steal]").count()
        for field, text in ((f"#{question}", "1.5"), (f"#{question}-comment", "Nearly there.")):
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.fill(field, text)
                page.press(field, "Tab")

        total = f"{room.table()['ada']['total']} /"
        assert total == f"{(room.full() + 1.5) / 2:g} /"
        for path in (
            f"manage_submissions/{LESSON}",
            f"gradebook/{LESSON}/{LESSON}",
            "manage_students",
            "manage_students/ada",
            f"manage_students/ada/{LESSON}",
        ):
            page.goto(f"/formgrader/{path}")
            page.get_by_text(total).first.wait_for()

        def press(button, outcome):
            page.goto("/formgrader/manage_assignments")
            page.locator("tr", has_text=LESSON).locator(f"td.{button} a").click()
            dialog = page.locator(".modal-dialog", has_text=outcome)
            dialog.wait_for()
            return dialog.text_content()

        press("generate-feedback", "Successfully generated feedback")
        press("release", "Successfully released")
        with room.master() as master:
            master.cells[0]["source"] += " Edited."
        assert "The exchange now serves this version" in press("assign", "Successfully created")
        assert "Edited." in next(room.root.glob(f"exchange/*/outbound/{LESSON}/*.ipynb")).read_text("utf-8")
        assert "out of date" in press("generate-feedback", "There was an error")
        assert "Nearly there." in room.feedback("ada")
    room("grade")
    room("feedback")
    assert "1.5 /" in room.feedback("ada") and "Nearly there." in room.feedback("ada")
    assert room.table()["ada"][question] == "1.5"
