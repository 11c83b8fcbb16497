"""Cutting a sheet down to what a student may hold. Whatever is left in a key can be read by anyone who has it."""

from typing import Any, TypeVar, cast

from course_lib.checking.sheet import Sheet

Record = TypeVar("Record")


def study_sheet(sheet: Sheet) -> Sheet:
    """All that someone on their own can use: answers, worked solutions and hidden inputs."""
    return sheet | {"variants": [_without(variant, "mistaken_code") for variant in sheet["variants"]]}


def checked_sheet(sheet: Sheet) -> Sheet:
    """What self-check needs to say right or wrong, and why."""
    public = sheet | {
        "variants": [_without(variant, "mistaken_code", "solution", "rights") for variant in sheet["variants"]]
    }
    if "function" in sheet:
        public["function"] = sheet["function"] | {"hidden": []}
    return public


def keyless_sheet(sheet: Sheet) -> Sheet:
    """The questions, the forms of their answers, and hints."""
    public = _without(checked_sheet(sheet), "revise")
    public["parts"] = [part | {"mistakes": {}, "step": ""} for part in sheet["parts"]]
    public["variants"] = [_without(variant, "known", "follows") for variant in public["variants"]]
    if "function" in public:
        examples = [case | {"known": [], "expected": ""} for case in sheet["function"]["examples"]]
        public["function"] = public["function"] | {"examples": examples}
    return public


def exam_sheet(sheet: Sheet) -> Sheet:
    return keyless_sheet(sheet) | {"hints": []}


def _without(record: Record, *names: str) -> Record:
    return cast(Record, {name: value for name, value in cast(dict[str, Any], record).items() if name not in names})
