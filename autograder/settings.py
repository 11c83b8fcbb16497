"""The settings that nbgrader_config.py can give as `c.TreeCourse.<name>`."""

from traitlets import Bool, Float, Int, List, Unicode
from traitlets.config import Configurable


class TreeCourse(Configurable):
    exams = List(Unicode(), help="Assignments that ship no key, so self-check confirms only form.").tag(config=True)
    timezone = Unicode("UTC", help="The time zone of due dates and of times in LMS downloads.").tag(config=True)
    late_percent_per_day = Float(0, min=0, max=100, help="Share of the mark lost per day or part.").tag(config=True)
    solutions_in_feedback = Bool(False, help="Whether feedback includes worked solutions.").tag(config=True)
    cell_seconds = Float(30, min=0.1, help="How long one cell may run.").tag(config=True)
    memory_mb = Int(1024, min=64, help="Memory for one submission, beyond the libraries.").tag(config=True)
    unconfined = Bool(False, help="Grade even where student code cannot be confined.").tag(config=True)
    false_alarms = List(Unicode(), help="What release took for a leak, but students may see.").tag(config=True)
