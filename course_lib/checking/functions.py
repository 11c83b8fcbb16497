"""Judging a function by what it returned for the public examples and the hidden inputs."""

from dataclasses import dataclass, replace
from typing import Any

from course_lib.answers.descriptions import build_form
from course_lib.answers.form import Form, Match, Unreadable
from course_lib.checking.calls import Call, TookTooLong
from course_lib.checking.sheet import CaseSheet, PartSheet, given_from
from course_lib.checking.values import read_answer
from course_lib.checking.verdict import MAX_DIAGNOSES, RIGHT, Outcome, Verdict, diagnosis
from course_lib.display import code_span
from course_lib.plain import as_code, decode, encode

Trial = tuple[CaseSheet, Call]
OUT_OF_TIME = TookTooLong.__name__
BORROWED = {
    "calls_scikit_learn": "This one is to be written from scratch, and your function calls scikit-learn, "
    "or a ready-made tool that the question does not offer."
}


@dataclass
class Failure:
    case: CaseSheet
    call: Call
    explained_by: set[str]  # the mistakes that go wrong in the same way on this case
    remark: str = ""
    is_change: bool = False  # it returned the right thing, but changed an argument


def judge_function(part: PartSheet, public: list[Trial], hidden: list[Trial]) -> Verdict:
    """The credit is the share of the kinds of hidden input that the function gets right."""
    calls = [call for _, call in public + hidden]
    if all(call.get("returned") == encode(...) for call in calls):
        return Verdict(Outcome.NOT_ATTEMPTED)
    if any("borrowed" in call for call in calls):
        return Verdict(Outcome.WRONG, BORROWED["calls_scikit_learn"], ("calls_scikit_learn",))

    form = build_form(part["form"])
    public_failures = [failure for trial in public if (failure := failure_of(part, *trial))]
    hidden_failures = [failure for trial in hidden if (failure := failure_of(part, *trial))]
    failures = public_failures + hidden_failures
    if not failures:
        return replace(RIGHT, message=_score(form, hidden))

    failed_kinds = list(dict.fromkeys(failure.case["kind"] for failure in hidden_failures))
    kinds = {case["kind"] for case, _ in hidden}
    credit = (len(kinds) - len(failed_kinds)) / (len(kinds) + bool(public_failures))
    if all(call == calls[0] for call in calls):
        credit = 0.0  # a constant is right on some edge cases by luck

    report = [_show_example(part["name"], smallest(public_failures))] if public_failures else []
    if failed_kinds:
        report.append(f"Among the hidden inputs, it fails on: {'; '.join(failed_kinds)}.")
    if any(failure.call.get("raised") == OUT_OF_TIME for failure in failures):
        report.append("On some inputs it ran past the time limit, and was stopped. Does every loop end?")
    wrong = [failure.explained_by for failure in failures if not failure.is_change]
    likely = [mistake for mistake in part["mistakes"] if wrong and all(mistake in each for each in wrong)]
    likely = likely[:MAX_DIAGNOSES]
    remarks = [failure.remark for failure in failures if failure.remark]
    report += [*remarks[:1], diagnosis([part["mistakes"][mistake] for mistake in likely], part["step"])]
    return Verdict(Outcome.WRONG, " ".join(report), tuple(likely), credit)


def raised(error_name: Any) -> dict[str, Any]:
    """The reading of a call that ended in an error."""
    return {"raised": error_name}


def _score(form: Form, hidden: list[Trial]) -> str:
    if type(form).score is Form.score:
        return ""
    readings = [(form.read(decode(call["returned"]), given_from(case["arguments"])), case) for case, call in hidden]
    return " ".join(filter(None, (form.score(reading, case["known"][0][0]) for reading, case in readings)))


def failure_of(part: PartSheet, case: CaseSheet, call: Call) -> Failure | None:
    form = build_form(part["form"])
    if "returned" not in call:
        same_error = {name for expected, name in case["known"] if name and expected == raised(call.get("raised"))}
        return Failure(case, call, same_error)
    try:
        reading = read_answer(form, decode(call["returned"]), given_from(case["arguments"]))
    except Unreadable:
        return Failure(case, call, set(), f"It should return {form.how()}.")
    rights = [expected for expected, mistake in case["known"] if mistake is None]
    if any(form.match(reading, expected) is Match.SAME for expected in rights):
        if not (part.get("keeps_arguments") and call.get("changed") in [name for name, _ in case["arguments"]["dict"]]):
            return None
        remark = f"It changes its argument `{call['changed']}`, which its caller may still need. Work on a copy."
        return Failure(case, call, set(), remark, is_change=True)
    explained_by = {
        mistake
        for expected, mistake in case["known"]
        if mistake and not (isinstance(expected, dict) and "raised" in expected)
        if form.match(reading, expected) is Match.SAME
    }
    return Failure(case, call, explained_by, form.remark(reading, rights[0]) if rights else "")


def smallest(failures: list[Failure]) -> Failure:
    return min(failures, key=lambda failure: len(str(failure.case["arguments"])))


def _show_example(name: str, failure: Failure) -> str:
    case, call = failure.case, failure.call
    arguments = ", ".join(as_code(value, limit=400) for value in decode(case["arguments"]).values())
    if failure.is_change:
        return f"For {case['kind']}, it returns the right value."
    if "returned" in call and failure.remark and not case["expected"]:
        return f"It fails on {case['kind']}."  # a table of data and its predictions would say nothing
    if call.get("raised") == OUT_OF_TIME:
        happened = "did not finish"
    elif "returned" not in call:
        error = f"{call.get('raised')}: {call.get('message')}"
        happened = f"stopped with {code_span(error[:250])}"
    elif call["returned"] is None:
        happened = "returned `None` (is a `return` missing?)"
    else:
        happened = f"returned {code_span(as_code(decode(call['returned']), limit=240))}"
    expected = f"; expected {code_span(case['expected'])}" if case["expected"] else ""
    return f"For {case['kind']}, {code_span(f'{name}({arguments})')} {happened}{expected}."
