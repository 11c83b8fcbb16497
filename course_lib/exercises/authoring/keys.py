"""Cutting a sheet down to what a student may hold."""

import copy
import hashlib

from course_lib.answers.descriptions import build_form
from course_lib.checking.sealing import Sealed, seal
from course_lib.checking.sheet import Sheet, VariantSheet


def exam_sheet(sheet: Sheet) -> Sheet:
    """The questions and the forms of their answers, and nothing else."""
    public = copy.copy(sheet)
    public["hints"] = []
    public["parts"] = [part | {"mistakes": {}, "step": ""} for part in sheet["parts"]]
    public["variants"] = [VariantSheet(given=v["given"], question=v["question"]) for v in sheet["variants"]]
    if "function" in sheet:
        examples = [case | {"known": [], "expected": ""} for case in sheet["function"]["examples"]]
        public["function"] = sheet["function"] | {"examples": examples, "hidden": []}
    return public


def student_sheet(sheet: Sheet, seed: str, with_solutions: bool = False) -> Sheet:
    """Adds hints, public examples, and the sealed values by which self-check recognises an answer."""
    public = exam_sheet(sheet)
    public["hints"], public["sealed"] = sheet["hints"], {}
    if with_solutions:
        for variant, whole in zip(public["variants"], sheet["variants"], strict=True):
            variant["solution"] = whole["solution"]
    if "function" in sheet:
        public["parts"] = sheet["parts"]
        public["function"] = sheet["function"] | {"hidden": []}
        return public
    # Mistakes go by number and their messages are sealed: in a choice, they would show which options are wrong.
    public["parts"] = [
        part | {"mistakes": {str(number + 1): "" for number in range(len(part["mistakes"]))}} for part in sheet["parts"]
    ]
    _seal_values(public["sealed"], sheet, seed)
    public["sealed"] = dict(sorted(public["sealed"].items()))  # the order of sealing would show the right one
    return public


def _seal_values(sealed: Sealed, sheet: Sheet, seed: str) -> None:
    for part in sheet["parts"]:
        form = build_form(part["form"])
        pointers: dict[str | None, list[str]] = {None: ["", "-" * 9]}  # as long as a mistake's
        for number, (name, message) in enumerate(part["mistakes"].items(), start=1):
            lock = hashlib.sha256(f"{seed}/{sheet['id']}/{part['name']}/{name}".encode()).hexdigest()[:8]
            pointers[name] = [str(number), lock]
            seal(sealed, [lock], message)
        for variant_number, variant in enumerate(sheet["variants"]):
            for expected, mistake in variant["known"][part["name"]]:
                seal(
                    sealed,
                    [part["name"], variant_number, form.lock(expected)],
                    [expected, *pointers[mistake]],
                )
