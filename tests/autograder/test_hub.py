"""From release to feedback on a real JupyterHub, where a student can read no answer."""

import os
import re

import pytest

from tests.courses import LESSON, Classroom, read_csv, write_csv
from tests.hub import STUDENTS, installed_hub, obstacle

CAN_READ = """
import importlib.util, os, sys
found = [path for path in sys.argv[1:] if os.access(path, os.R_OK)]
print(found + [name for name in ("autograder", "course_lib.exercises", "course_lib.reference") if importlib.util.find_spec(name)])
from course_lib import Lesson
Lesson("02-node-impurity").solution("check1")
"""


@pytest.fixture
def installed():
    if reason := obstacle():
        (pytest.fail if os.environ.get("TREE_COURSE_NEEDS_HUB") else pytest.skip)(reason)
    with installed_hub() as found:
        yield found


def test_a_week_with_an_instructor_an_assistant_and_two_students(installed):
    hub, start = installed
    room, logins = Classroom(hub.course), hub.logins
    course_id = re.search(r"course id (\S+)\.", hub.treecourse("instructor", "init", "."))[1]
    with (hub.course / "nbgrader_config.py").open("a") as config:
        config.write("c.CourseDirectory.groupshared = True\n")
    assert "Every user of this machine can read the answers" in hub.treecourse("instructor", "release", LESSON)
    hub.close_staff_environment()
    assert "Every user" not in hub.treecourse("assistant", "release", LESSON)
    start()

    def formgrader(role, action):
        reply = hub.ask(role, "POST", f"/services/formgrader/formgrader/api/{action}").json()
        assert reply["success"], reply

    def assignment_list(role, action):
        path = f"/user/{logins[role]}/assignments/{action}"
        reply = hub.ask(role, "POST", path, json={"course_id": course_id, "assignment_id": LESSON}).json()
        assert reply["success"], reply

    formgrader("instructor", f"assignment/{LESSON}/release")
    for role in STUDENTS:
        assignment_list(role, "fetch")
        work = room.work(logins["ada"])
        if role == "ben":
            work["check3-answer"] = (
                f"open({str(hub.course / '.treecourse/seed')!r})\n" + work["check3-answer"]["source"]
            )
        path = f"/user/{logins[role]}/api/contents/{course_id}/{LESSON}/{work.file_name}"
        hub.ask(role, "PUT", path, json={"type": "notebook", "content": work.notebook}).raise_for_status()
        assignment_list(role, "submit")
    formgrader("assistant", f"assignment/{LESSON}/collect")
    formgrader("instructor", f"submission/{LESSON}/{logins['ada']}/autograde")
    assert f"{logins['ben']} used the name '{logins['ada']}'" in hub.treecourse("assistant", "grade")
    assert room.scores() == {logins["ada"]: room.full(), logins["ben"]: room.full() - room.points()["check3"]}

    hub.treecourse("assistant", "marking", LESSON)
    sheets = list(hub.course.glob("marking/*/*.csv"))
    for sheet in sheets:
        write_csv(sheet, [row | {"mark": 1, "comment": f"For {row['student']}."} for row in read_csv(sheet)])
    hub.treecourse("instructor", "marking", LESSON, *sheets)
    hub.treecourse("assistant", "feedback")
    formgrader("instructor", f"assignment/{LESSON}/release_feedback")

    staffs_answers = hub.base.glob("staff/lib/*/site-packages/course_lib/exercises")
    secrets = [path for folder in (hub.course, hub.base / "ada", *staffs_answers) for path in folder.rglob("*")]
    # nbgrader gives what is in these folders names that cannot be guessed, so it is enough that they cannot be listed.
    secrets += [hub.base / "exchange" / course_id / name for name in ("inbound", "feedback")]
    for role in STUDENTS:
        assignment_list(role, "fetch_feedback")
        (page,) = (hub.base / role).glob(f"{course_id}/{LESSON}/feedback/*/*.html")
        assert f"For {logins[role]}." in page.read_text("utf-8")
        assert hub.ask(role, "GET", "/services/formgrader/formgrader/api/assignments").status_code in (302, 403)
    seen = hub.python("ben", "-c", CAN_READ, *secrets, folder=hub.base / "ben" / course_id / LESSON)
    assert len(secrets) > 30 and seen.startswith("[]\n") and "holds no worked solutions" in seen
