"""nbgrader's tables, and those that we add to them."""

from nbgrader import api
from sqlalchemy import JSON, Column, DateTime, Float, Integer, Interval, MetaData, String, Table, Text

STUDENTS, SUBMISSIONS = api.Student.__table__, api.SubmittedAssignment.__table__
NOTEBOOKS, GRADES, COMMENTS = api.SubmittedNotebook.__table__, api.Grade.__table__, api.Comment.__table__

OURS = MetaData()
RESULTS = Table(
    "treecourse_result", OURS,
    Column("assignment", String(128), primary_key=True),
    Column("student", String(128), primary_key=True),
    Column("files", String(64)),  # a digest of what was handed in
    Column("rules", String(64)),  # a digest of what it was graded against
    Column("problem", Text),  # why the latest files could not be graded
    Column("result", JSON),
)  # fmt: skip
# nbgrader can hold an extension only once there is a submission. Until then it waits here.
WAITING_EXTENSIONS = Table(
    "treecourse_extension", OURS,
    Column("assignment", String(128), primary_key=True),
    Column("student", String(128), primary_key=True),
    Column("extension", Interval),
)  # fmt: skip
# What a person gave for an answer that has since been replaced.
SET_ASIDE = Table(
    "treecourse_set_aside", OURS,
    Column("id", Integer, primary_key=True),
    Column("assignment", String(128)),
    Column("student", String(128), index=True),
    Column("notebook", String(128)),
    Column("cell", String(128)),
    Column("answer", JSON),
    Column("points", Float),  # what the cell was worth then
    Column("manual_score", Float),
    Column("extra_credit", Float),
    Column("manual_comment", Text),
)  # fmt: skip
# What an instructor has decided. A row stays when it is undone, so this is also the log.
DECISIONS = Table(
    "treecourse_decision", OURS,
    Column("id", Integer, primary_key=True),
    Column("assignment", String(128), index=True),
    Column("kind", String(32)),
    Column("student", String(128)),  # empty for everybody
    Column("notebook", String(128)),
    Column("cell", String(128)),  # empty for the whole assignment
    Column("points", Float),
    Column("reason", Text),
    Column("before", JSON),  # by student: the answer as it then stood, and its mark by hand
    Column("made_by", String(128)),
    Column("made_at", DateTime),
    Column("undone_by", String(128)),
    Column("undone_at", DateTime),
)  # fmt: skip
# Who was asked to mark an answer.
MARKERS = Table(
    "treecourse_marker", OURS,
    Column("grade", String(32), primary_key=True),  # its row in nbgrader's table
    Column("assignment", String(128), index=True),
    Column("marker", String(128)),
)  # fmt: skip
