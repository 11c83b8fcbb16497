"""Noting a notebook's checks in the student's process. Nothing is judged here."""

import contextlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from types import FunctionType
from typing import Any, Literal

import cloudpickle

import course_lib.lesson
from autograder.run.protocol import Reply
from course_lib.answers.form import Given
from course_lib.checking.sheet import Sheet, given_from, tidy_name, variant_number
from course_lib.checking.values import is_blank
from course_lib.display import code_span
from course_lib.plain import encode

Moment = Literal["check", "table", "end"]  # an answer is taken from the first of these that has one


class Frozen:
    """A function with the data that it uses, as they are now. It is called once hidden inputs may be sent."""

    def __init__(self, function: Any, namespace: dict[str, Any]) -> None:
        self.function, self.namespace = function, dict(namespace)
        self.pickled = b""
        with contextlib.suppress(Exception):  # it uses an open file, say. Then only its names are kept
            self.pickled = cloudpickle.dumps(function)

    def thawed(self, namespace: dict[str, Any]) -> Any:
        namespace.clear()
        namespace.update(self.namespace)
        try:
            function = cloudpickle.loads(self.pickled)
        except Exception:
            return self.function
        if isinstance(function, FunctionType) and function.__module__ == "__main__":
            function.__globals__.update(self.namespace | function.__globals__)  # for eval and globals()
        return function


class Checks:
    def __init__(self, sheets: dict[str, Sheet], stamp: str, name_variable: str, namespace: dict[str, Any]) -> None:
        self.name_variable = name_variable
        self.sheets, self.stamp, self.namespace = sheets, stamp, namespace
        self.names_shown: dict[str, str] = {}  # by the saved questions
        self.names_asked: dict[str, str] = {}
        self.settled: set[str] = set()
        self.functions: dict[str, dict[Moment, Frozen]] = defaultdict(dict)
        self._news: dict[Moment, dict[str, Any]] = defaultdict(dict)
        self._listen_to_lessons()

    def news(self) -> Reply:
        """What has been noted since the last request: by moment and exercise, a name and the values."""
        news, self._news = self._news, defaultdict(dict)
        return {"noted": news} if news else {}

    def name(self) -> str:
        name = self.namespace.get(self.name_variable, "")
        return "" if name is ... else tidy_name(name)

    def note(self, moment: Moment, exercise: str, answers: Sequence[Any]) -> None:
        if "function" in self.sheets[exercise]:
            kept = self.functions[exercise]
            if moment == "check" or all(frozen.function is not answers[0] for frozen in kept.values()):
                kept[moment] = Frozen(answers[0], self.namespace)
            answers = []
        elif moment == "check" and any(map(is_blank, answers)):
            self.settled.discard(exercise)
        elif moment == "check":
            self.settled.add(exercise)
        name = self.names_asked.get(exercise, self._name_for(exercise, self.name()))
        self._news[moment][exercise] = {"name": name, "values": list(map(encode, answers))}

    def note_variables(self, moment: Moment, exercise: str, variables: Mapping[str, Any]) -> None:
        self.note(moment, exercise, [variables.get(part["name"], ...) for part in self.sheets[exercise]["parts"]])

    def note_unsettled(self, moment: Moment, variables: Mapping[str, Any]) -> None:
        for exercise in self.sheets.keys() - self.settled:
            self.note_variables(moment, exercise, variables)

    def _name_for(self, exercise: str, current: str) -> str:
        shown = self.names_shown.get(exercise, current)
        return current if code_span(shown) == code_span(current) else shown  # showing a name tidies it further

    def _listen_to_lessons(self) -> None:
        checks = self

        class Lesson(course_lib.lesson.Lesson):
            def ask(self, exercise: str) -> Given | None:
                sheet = self._sheet(exercise)
                name = checks.names_asked[sheet["id"]] = checks._name_for(sheet["id"], self._name())
                variant = sheet["variants"][variant_number(sheet, checks.stamp, name)]
                return given_from(variant["given"]) if sheet["drawn"] else None

            def rehearse(self, exercise: str) -> Given | None:
                """The grader has no practice numbers, but the code around the call must still run."""
                sheet = self._sheet(exercise)
                return given_from(sheet["variants"][0]["given"]) if sheet["drawn"] else None

            def check(self, exercise: str, *answers: Any) -> None:
                checks.note("check", self._sheet_for(exercise, answers)["id"], answers)

            def progress(self, answers: Mapping[str, Any]) -> None:
                checks.note_unsettled("table", answers)

        for module in (course_lib, course_lib.lesson):
            vars(module)["Lesson"] = Lesson
