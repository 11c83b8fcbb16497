"""From one run of a notebook to the answer that counts for each exercise: that of its last check."""

from dataclasses import dataclass, field
from typing import Any

from autograder.rebuild.names import names_in
from autograder.rebuild.outputs import SavedCheck, dict_at
from autograder.run.protocol import Reply
from autograder.score.planning import Evidence
from course_lib.checking.functions import Trial
from course_lib.checking.sheet import Sheet
from course_lib.checking.values import is_blank
from course_lib.plain import decode, encode

BLANK = encode(...)


@dataclass
class Answer:
    name: str = ""  # whose numbers it is on
    values: list[Any] = field(default_factory=list)  # encoded; none for a function
    public: list[Trial] = field(default_factory=list)
    hidden: list[Trial] = field(default_factory=list)
    turn: int | None = None  # of its last check
    obstacle: str = ""  # an error here, in the code that leads to that check
    is_saved: bool = False  # the values are those of the saved check, because of that error

    def parts_given(self) -> int:
        if self.public:
            calls = [call for _, call in self.public + self.hidden]
            lacks_a_name = any(call.get("raised") == "NameError" for call in calls)
            return not lacks_a_name and any(call.get("returned") != BLANK for call in calls)
        return sum(not is_blank(decode(value)) for value in self.values)


def last_answers(evidence: Evidence, sheets: dict[str, Sheet]) -> dict[str, Answer]:
    answers = {exercise: Answer(values=[BLANK] * _value_count(sheet)) for exercise, sheet in sheets.items()}
    in_table: dict[str, Answer] = {}
    obstacles, spoilt = _obstacles(evidence)
    for number, obstacle in enumerate(obstacles):
        reply = evidence.replies[number]
        in_table |= _noted(reply, "table", sheets)
        checked = _noted(reply, "check", sheets)
        for exercise, saved in evidence.turns[number].cell.shown.checks.items():
            if obstacle and exercise in sheets:
                checked[exercise] = _as_saved(saved, checked.get(exercise, answers[exercise]))
        for exercise, answer in checked.items():
            answer.turn, answer.obstacle = number, obstacle
            answers[exercise] = answer

    at_end = _noted(evidence.ending, "end", sheets)
    for exercise, answer in answers.items():
        if answer.turn is None:
            causes = (spoilt.get(part["name"]) for part in sheets[exercise]["parts"])
            answer.obstacle = next(filter(None, causes), answer.obstacle)
        for later in filter(None, [in_table.get(exercise), at_end.get(exercise)]):
            answer.name = answer.name if answer.parts_given() else later.name
            answer.values = _filled_in(answer.values, later.values)
        answer.public, answer.hidden = evidence.public[exercise], evidence.hidden[exercise]
    return answers


def _value_count(sheet: Sheet) -> int:
    return 0 if "function" in sheet else len(sheet["parts"])


def _noted(reply: Reply, moment: str, sheets: dict[str, Sheet]) -> dict[str, Answer]:
    return {
        exercise: Answer(str(note.get("name", "")), note["values"])
        for exercise, note in dict_at(dict_at(reply, "noted"), moment).items()
        if exercise in sheets and isinstance(note, dict) and isinstance(note.get("values"), list)
        if len(note["values"]) == _value_count(sheets[exercise])
    }


def _filled_in(values: list[Any], others: list[Any]) -> list[Any]:
    return [other if is_blank(decode(value)) else value for value, other in zip(values, others, strict=True)]


def _as_saved(saved: SavedCheck, here: Answer) -> Answer:
    """As if the student had typed the values that their own check saw."""
    if not saved.values or len(saved.values) != len(here.values) or not Answer(values=saved.values).parts_given():
        return Answer(here.name, here.values)
    name = here.name if saved.name is None else saved.name
    return Answer(name, _filled_in(saved.values, here.values), is_saved=True)


def _obstacles(evidence: Evidence) -> tuple[list[str], dict[str, str]]:
    """For each turn, the error that it raised or that spoilt a variable which it uses; and what stays spoilt."""
    if not any("error" in reply for reply in evidence.replies):
        return [""] * len(evidence.turns), {}
    obstacles = []
    spoilt: dict[str, str] = {}
    data: set[str] = set()  # the student's own variables, which a cell can change without binding them
    for turn, reply in zip(evidence.turns, evidence.replies, strict=True):
        names = names_in(turn.source)
        obstacle = reply.get("error") or next((spoilt[name] for name in sorted(names.uses) if name in spoilt), "")
        if turn.cell.is_students:
            data |= names.binds - names.imports - {"lesson"}
        for name in names.binds:
            spoilt.pop(name, None)
        if obstacle:
            spoilt |= dict.fromkeys((names.binds - names.imports) | (names.uses & data), obstacle)
        obstacles.append(obstacle)
    return obstacles, spoilt
