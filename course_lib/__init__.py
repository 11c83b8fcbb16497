"""What a Tree Course notebook imports: trees, the lesson's self-check, and practice."""

from course_lib import python_version  # noqa: F401 (first, since older Pythons cannot read the rest)
from course_lib.additions import look_in_the_course_too
from course_lib.lesson import Lesson
from course_lib.practice import Practice
from course_lib.tree import Leaf, Split, Tree

__all__ = ["Leaf", "Lesson", "Practice", "Split", "Tree"]

look_in_the_course_too()
