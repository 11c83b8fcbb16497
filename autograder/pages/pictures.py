"""The pictures in a student's written answers, which grading keeps in their autograded notebook."""

import json

from autograder.course.folder import Course
from autograder.rebuild.pictures import Attachments


def pictures_in(answer: str, course: Course, assignment: str, student: str, notebook: str) -> Attachments:
    path = course.folder("autograded", assignment, student) / f"{notebook}.ipynb"
    if "(attachment:" not in answer or not path.exists():
        return {}
    attached = (cell.get("attachments", {}) for cell in json.loads(path.read_bytes())["cells"])
    return {name: bundle for each in attached for name, bundle in each.items() if f"(attachment:{name})" in answer}
