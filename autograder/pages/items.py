"""What feedback tells a student about each marked cell. It comes from marks and verdicts, never from outputs."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from autograder.course.blueprint import NAME_CELL, Blueprint, Slot
from autograder.course.folder import Course
from autograder.gradebook.marks import Mark, Standing
from autograder.lms.tables import mark_text
from autograder.pages.figures import figure_addresses
from autograder.pages.pictures import pictures_in
from autograder.rebuild.pictures import Attachments
from autograder.score.results import CellResult
from course_lib.checking.progress import way_back
from course_lib.checking.verdict import HEADINGS, Outcome
from course_lib.display import code_span

SCHEME_STARTS = "**Marking scheme**"


@dataclass
class Answer:
    cell: CellResult
    is_code: bool
    pictures: Attachments

    @property
    def addresses(self) -> dict[str, str]:
        return {name: f"data:{k};base64,{data}" for name, bundle in self.pictures.items() for k, data in bundle.items()}


@dataclass
class Item:
    """One marked cell, with the answer cells that led up to it."""

    title: str
    points: float
    score: float | None
    result: CellResult
    question: str = ""
    test: str = ""
    solution: str = ""
    figures: list[tuple[str, str]] = field(default_factory=list)  # the address and the description of each
    way_back: str = ""
    answers: list[Answer] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # why the mark is not what the verdicts alone would give
    comments: list[str] = field(default_factory=list)

    @property
    def is_full(self) -> bool:
        return self.score is not None and self.score >= self.points

    @property
    def is_adjusted(self) -> bool:
        return "outcome" in self.result and self.score not in (None, self.result["score"])

    def verdicts(self) -> Iterator[str]:
        """What the automatic check said, as paragraphs of Markdown."""
        if "outcome" not in self.result or "doubt" in self.result:
            return
        if self.is_adjusted:
            yield "Before that, the automatic check said:"
        for part in self.result.get("parts", []):
            yield f"**{HEADINGS[Outcome(part['outcome'])]}:** `{part['name']}`. {part['message']}"
        if not self.result.get("parts"):
            error = f" The test stopped with {code_span(self.result['error'])}" if "error" in self.result else ""
            yield f"**{HEADINGS[Outcome(self.result['outcome'])]}.**{error}"
        if self.way_back and not self.is_full:
            yield f"**Go back to:** {self.way_back}."


@dataclass
class Feedback:
    """On one notebook."""

    notebook: str
    who: str
    items: list[Item]
    penalty: float
    stopped: list[str]
    decisions: list[str]

    @property
    def total(self) -> float:
        return sum(item.score or 0 for item in self.items) - self.penalty

    @property
    def out_of(self) -> float:
        return sum(item.points for item in self.items)

    @property
    def waiting(self) -> float:
        return sum(item.points for item in self.items if item.score is None)

    @property
    def out_of_text(self) -> str:
        so_far = f" so far, with {mark_text(self.waiting)} points not yet marked" if self.waiting else ""
        return f"out of {mark_text(self.out_of)}{so_far}"

    def remarks(self) -> Iterator[str]:
        yield from self.decisions
        if self.penalty:
            yield f"This is after a late penalty of {mark_text(self.penalty)} points."
        yield from (f"In grading, {remark}." for remark in self.stopped)


def feedback_for(course: Course, blueprint: Blueprint, standing: Standing, solutions: bool) -> list[Feedback]:
    who, stopped = standing.name or standing.student, standing.result.get("stopped", []) if standing.result else []
    items = {name: list(_items(course, blueprint, standing, name, solutions)) for name in blueprint.notebooks}
    return [
        Feedback(name, who, items[name], standing.late.penalties.get(name, 0.0), stopped, standing.decisions)
        for name in items
    ]


def _items(course: Course, blueprint: Blueprint, standing: Standing, notebook: str, solutions: bool) -> Iterator[Item]:
    cells = standing.result["cells"][notebook] if standing.result else {}
    answers: list[Slot] = []
    comments: list[str] = []
    item = None
    for slot in blueprint.notebooks[notebook]:
        if (comment := standing.comments.get((notebook, slot.grade_id))) and comment.manual_comment:
            comments.append(comment.manual_comment)
        if slot.role == "answer" and slot.grade_id != NAME_CELL:
            answers.append(slot)
        if slot.points is None:
            continue
        result, mark = cells[slot.grade_id], standing.marks[notebook, slot.grade_id]
        item = Item(blueprint.title(notebook, slot), slot.points, mark.score, result, comments=comments)
        item.notes = list(_notes(result, mark))
        for answer in answers:
            if cell := cells.get(answer.grade_id):
                pictures = pictures_in(cell.get("answer", ""), course, blueprint.assignment, standing.student, notebook)
                item.answers.append(Answer(cell, answer.kind == "code", pictures))
        if slot.exercise and "variant" in result:
            variant = blueprint.sheets[slot.exercise]["variants"][result["variant"]]
            item.question, item.solution = variant["question"], variant["solution"]
            item.figures = figure_addresses(course.root, variant)
            item.way_back = way_back(revise) if (revise := blueprint.sheets[slot.exercise].get("revise")) else ""
        elif not slot.exercise:
            item.question = blueprint.question_of(notebook, slot) if slot.by_hand else ""
            item.test = "" if slot.by_hand else slot.released
            item.solution = "\n\n".join(map(_model_answer, answers))
        item.solution = item.solution if solutions else ""
        answers, comments = [], []
        yield item
    if item:
        item.comments += comments


def _notes(result: CellResult, mark: Mark) -> Iterator[str]:
    if mark.decision:
        yield f"Your instructor's decision: {mark.decision}"
    elif "doubt" in result:
        yield f"Your instructor marks this one, because {result['doubt']}."
    elif "outcome" in result and mark.score is not None and mark.by_hand not in (None, result["score"]):
        automatic, by_hand = mark_text(result["score"] or 0), mark_text(mark.by_hand or 0)
        yield f"Your instructor adjusted this mark from {automatic} to {by_hand}."
    if mark.extra_credit and mark.score is not None:
        yield f"Your instructor adjusted this mark by adding {mark_text(mark.extra_credit)} of extra credit."
    if "lower" in result and mark.by_hand is None and not mark.decision:
        yield f"Your notebook showed this as right or recorded, but {result['lower']}. Your instructor has been told."


def _model_answer(slot: Slot) -> str:
    return f"```python\n{slot.model}\n```" if slot.kind == "code" else slot.model.partition(SCHEME_STARTS)[0]
