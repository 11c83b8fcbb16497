"""This course's settings, for `treecourse`, `nbgrader` and Formgrader alike."""

from pathlib import Path

from autograder.hooks import configure

c = get_config()  # noqa: F821
configure(c, Path(__file__).parent)

# These ship no key: self-check confirms only that an answer is readable.
c.TreeCourse.exams = ["09-mock-exam"]

# The zone of due dates, and of the times in LMS downloads, such as "Europe/London".
c.TreeCourse.timezone = "UTC"

# c.TreeCourse.check_until_right = ["01-tree-structure"]
# c.TreeCourse.tolerance = 0.01
# c.TreeCourse.practice = ["01-tree-structure", "02-node-impurity"]
# c.TreeCourse.late_percent_per_day = 10
# c.TreeCourse.weights = {"01-tree-structure": 1, "02-node-impurity": 1, "09-mock-exam": 3}
# c.TreeCourse.drop_lowest = 1
# c.TreeCourse.solutions_in_feedback = True
# c.TreeCourse.cell_seconds = 30
# c.TreeCourse.memory_mb = 1024
# c.TreeCourse.unconfined = True
