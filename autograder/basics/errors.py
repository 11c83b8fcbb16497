"""The errors that users are shown as a message, with no traceback."""


class CourseError(Exception):
    """A command cannot go on. The message names the cause."""


class Unusable(Exception):
    """One submission cannot be graded. It gets no mark, and the others go on."""


class GraderFault(Unusable):
    """The submission may be sound: it is the grader that failed."""
