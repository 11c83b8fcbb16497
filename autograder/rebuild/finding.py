"""Finding each of an assignment's notebooks among a student's files, by content."""

from dataclasses import dataclass, field
from pathlib import PurePosixPath

from autograder.basics.errors import Unusable
from autograder.basics.files import Files
from autograder.course.blueprint import NAME_CELL, Blueprint, Slot
from autograder.rebuild.assembling import Rebuilt, rebuild
from autograder.rebuild.names import names_in
from autograder.rebuild.reading import Piece, read_notebook
from autograder.rebuild.unmerging import squeezed

RECOGNISED = 0.3  # the share of a notebook's telling cells, or of the file's cells, that must be in the other
MAX_CANDIDATES = 30
EXCHANGE_FILES = ("timestamp.txt", "submission_secret.txt")


@dataclass
class Found:
    path: str
    rebuilt: Rebuilt


@dataclass
class Findings:
    notebooks: dict[str, Found] = field(default_factory=dict)  # a notebook that was not handed in is absent
    notes: list[str] = field(default_factory=list)


def find_notebooks(files: Files, blueprint: Blueprint, student: str) -> Findings:
    """Of several copies, the one with the most answers counts; then the rightly named; then the last by name."""
    readable, faults = _read_candidates(files)
    belongs: dict[str, list[str]] = {name: [] for name in blueprint.notebooks}
    for path, submitted in readable.items():
        likeness = {name: _likeness(submitted, slots) for name, slots in blueprint.notebooks.items()}
        best = max(likeness, key=lambda name: (likeness[name], name == PurePosixPath(path).stem))
        if likeness[best] >= RECOGNISED:
            belongs[best].append(path)

    findings = Findings()
    for name, paths in belongs.items():
        slots = blueprint.notebooks[name]
        copies = [Found(path, rebuild(readable[path], slots, student, seen_from(path, files))) for path in paths]
        best_copy = max(
            copies, key=lambda copy: (copy.rebuilt.answered, copy.path == f"{name}.ipynb", copy.path), default=None
        )
        # With no work in sight, the file that cannot be read may well be where the work is.
        if faults and (best_copy is None or not best_copy.rebuilt.answered):
            raise Unusable("; ".join(faults))
        if best_copy is None and f"{name}.ipynb" in readable:
            raise Unusable(f"{name}.ipynb is a notebook for another assignment")
        if best_copy is None:
            findings.notes.append(f"{name}.ipynb was not handed in")
            continue
        findings.notebooks[name] = best_copy
        if len(copies) > 1:
            findings.notes.append(f"{best_copy.path} was graded, as the most complete of {', '.join(paths)}")
        elif best_copy.path != f"{name}.ipynb":
            findings.notes.append(f"{best_copy.path} was graded as {name}.ipynb")
    if not findings.notebooks:
        others = [path for path in files if path not in EXCHANGE_FILES]
        if readable:
            raise Unusable(f"{', '.join(readable)} is a notebook for another assignment")
        raise Unusable("there is no notebook" + (f", only {', '.join(others[:5])}" if others else ""))
    findings.notes += faults
    return findings


def seen_from(notebook: str, files: Files) -> Files:
    """The student's files as their notebook saw them, even if it was handed in inside a folder."""
    folder = notebook.rpartition("/")[0] + "/" if "/" in notebook else ""
    nearest_last = sorted(files, key=lambda path: path.startswith(folder))
    return {path.removeprefix(folder): files[path] for path in nearest_last if path not in EXCHANGE_FILES}


def _read_candidates(files: Files) -> tuple[dict[str, list[Piece]], list[str]]:
    named = [path for path in files if ".ipynb" in path.lower()]
    # A browser may have saved the notebook as .json or .txt.
    disguised = [p for p, data in files.items() if p not in named and b'"cell_type"' in data and b"{" in data[:20]]
    if len(named + disguised) > MAX_CANDIDATES:
        raise Unusable(f"it holds more than {MAX_CANDIDATES} notebooks")
    readable, faults = {}, []
    for path in named + disguised:
        try:
            readable[path] = read_notebook(files[path])
        except Unusable as fault:
            faults.append(f"{path} {fault}")
    return readable, faults


def _likeness(submitted: list[Piece], slots: list[Slot]) -> float:
    """Ids alone do not tell: two assignments may both number their cells q1, q2 and so on."""
    pieces = [piece for piece in submitted if piece.source.strip()]
    if not pieces:
        return 0.0
    known = [slot for slot in slots if slot.role != "answer" and slot.released.strip()]
    whole_text = "\n".join(piece.source for piece in pieces)
    texts = {piece.source for piece in pieces}
    if len(texts.intersection(slot.released for slot in known)) < len(known) * RECOGNISED:
        whole_text = squeezed(whole_text)
        texts = {slot.released for slot in known if squeezed(slot.released) in whole_text}
    by_text = sum(slot.released in texts for slot in known) / max(1, len(known))
    if by_text >= RECOGNISED:
        return by_text

    # A notebook stripped to its answers is still this notebook.
    answers = [slot for slot in slots if slot.role == "answer" and slot.grade_id != NAME_CELL]
    bound = {name for piece in pieces if piece.kind == "code" for name in names_in(piece.source).binds}
    ids = {(piece.grade_id, piece.cell_id) for piece in pieces}
    kept = sum(
        not bound.isdisjoint(slot.names or names_in(slot.released).binds) or (slot.grade_id, slot.cell_id) in ids
        for slot in answers
    )
    kept += sum((slot.grade_id, slot.cell_id) in ids and slot.released in texts for slot in known if slot.exercise)
    return max(by_text, kept / max(1, min(len(answers), len(pieces))))
