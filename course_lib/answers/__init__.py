"""The forms that an answer can take. Each reads what a student wrote and compares it with known values."""

from course_lib.answers.form import Form, Given, Unreadable
from course_lib.answers.numbers import Count, Number
from course_lib.answers.rules import Rule
from course_lib.answers.sequences import ListOf
from course_lib.answers.splits import BestSplit, Threshold
from course_lib.answers.trees import TreeOn
from course_lib.answers.values import Value
from course_lib.answers.words import Choice, Label, YesNo

__all__ = [
    "BestSplit", "Choice", "Count", "Form", "Given", "Label", "ListOf", "Number", "Rule", "Threshold",
    "TreeOn", "Unreadable", "Value", "YesNo",
]  # fmt: skip
