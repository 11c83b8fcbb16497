"""The exercises of 07-boosting, in the notebook's order."""

from course_lib.exercises.boosting.fixed import FIXED
from course_lib.exercises.boosting.functions import FUNCTIONS
from course_lib.exercises.boosting.own_numbers import OWN_NUMBERS

EXERCISES = [*FIXED, *OWN_NUMBERS, *FUNCTIONS]
