"""The settings that nbgrader_config.py can give as `c.TreeCourse.<name>`."""

import difflib

from traitlets import Bool, Dict, Float, Int, List, TraitError, Unicode, Union
from traitlets.config import Config, Configurable

from autograder.basics.errors import CourseError
from course_lib.exercises import PRACTISED


class TreeCourse(Configurable):
    exams = List(Unicode(), help="Assignments that ship no key, so self-check confirms only form.").tag(config=True)
    practice = List(Unicode(), list(PRACTISED), help="Whose questions may be practised.").tag(config=True)
    check_until_right = Union([Bool(), List(Unicode())], default_value=[], help="Where own numbers have a key.").tag(
        config=True
    )
    tolerance = Float(None, allow_none=True, min=0, max=0.5, help="How far out a number may be.").tag(config=True)
    timezone = Unicode("UTC", help="The time zone of due dates and of times in LMS downloads.").tag(config=True)
    late_percent_per_day = Float(0, min=0, max=100, help="Share of the mark lost per day or part.").tag(config=True)
    weights = Dict(Float(min=0), Unicode(), help="Each assignment's weight in the term's total.").tag(config=True)
    drop_lowest = Int(0, min=0, help="How many of a student's lowest marks, never an exam's, are dropped.").tag(
        config=True
    )
    solutions_in_feedback = Bool(False, help="Whether feedback includes worked solutions.").tag(config=True)
    cell_seconds = Float(30, min=0.1, help="How much processor time one cell may use.").tag(config=True)
    memory_mb = Int(1024, min=64, help="Memory for one submission, beyond the libraries.").tag(config=True)
    unconfined = Bool(False, help="Grade even where student code cannot be confined.").tag(config=True)
    false_alarms = List(Unicode(), help="What release took for a leak, but students may see.").tag(config=True)
    gradescope_requirements = List(Unicode(), help="More packages for Gradescope to install.").tag(config=True)
    gradescope_memory_mb = Int(768, min=512, help="The memory of Gradescope's container.").tag(config=True)
    is_configured = Bool(False, help="Set by configure(), so it is false if that never ran.").tag(config=True)


def read_settings(config: Config) -> TreeCourse:
    """A misspelt setting is an error: left at its default, it could hand out an exam's key."""
    for section in config:
        if (
            section != "TreeCourse"
            and config[section]
            and difflib.get_close_matches(section.lower(), ["treecourse"], cutoff=0.85)
        ):
            raise CourseError(f"nbgrader_config.py sets c.{section}. Is it c.TreeCourse?")
    if unknown := set(config.TreeCourse) - set(TreeCourse.class_trait_names(config=True)):
        raise CourseError(f"nbgrader_config.py sets c.TreeCourse.{min(unknown)}, which is not a setting.")
    try:
        return TreeCourse(config=config)
    except TraitError as error:
        raise CourseError(f"nbgrader_config.py has a fault: {error}") from error
