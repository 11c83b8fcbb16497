"""Finding a course's exercises. An assignment's own are in a folder named after it, with a file for each topic."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

from course_lib.exercises.authoring.declaration import Declaration, DeclarationError, explained
from course_lib.exercises.authoring.loading import BANK, CourseModules
from course_lib.exercises.authoring.renaming import renamed

USED = re.compile(r"""lesson\.(?:ask|check)\(\s*\\?["']([\w./-]+)\\?["']""")  # in a cell, or in a notebook's JSON
CHECKED = re.compile(r"""lesson\.check\(\s*\\?["']([\w./-]+)\\?["']([\w, ]+)\)""")


def package_of(assignment: str) -> str:
    """The exercises of 02-node-impurity are in node_impurity."""
    return f"{BANK}." + re.sub(r"\W", "_", re.sub(r"^\d+[-_]", "", assignment))


class Bank:
    def __init__(self, root: Path) -> None:
        self.modules = CourseModules.at(root)
        self._found: dict[str, list[Declaration]] = {}

    def serves(self, assignment: str, text: str) -> bool:
        return self.has(assignment) or bool(USED.search(text))

    def has(self, assignment: str) -> bool:
        return self.modules.path_of(package_of(assignment)) is not None

    def of(self, assignment: str) -> list[Declaration]:
        """Those declared for it: by `@exercise` in any file of its folder, or in that folder's list `EXERCISES`."""
        if assignment not in self._found:
            try:
                self._found[assignment] = found = self._search(package_of(assignment))
            except Exception as error:
                raise DeclarationError(explained(error, otherwise=f"the exercises of {assignment}")) from error
            if twice := [name for name, count in Counter(each.id for each in found).items() if count > 1]:
                del self._found[assignment]
                raise DeclarationError(f"two exercises of {assignment} have the id {twice[0]}")
        return self._found[assignment]

    def for_master(self, assignment: str, text: str) -> list[Declaration]:
        """Its own, and those that it borrows by full id, such as "02-node-impurity/own_node", in the master's order."""
        used = list(dict.fromkeys(USED.findall(text)))
        has_own = self.has(assignment) or any("/" not in name for name in used)
        variables = {name: re.findall(r"\w+", names) for name, names in CHECKED.findall(text)}
        borrowed = [renamed(self._by_full_id(name), variables.get(name, [])) for name in used if "/" in name]
        found = [*(self.of(assignment) if has_own else []), *borrowed]
        return sorted(found, key=lambda each: used.index(each.id) if each.id in used else len(used))

    def _by_full_id(self, full_id: str) -> Declaration:
        assignment, _, name = full_id.rpartition("/")
        if found := [each for each in self.of(assignment) if each.id == name]:
            return replace(found[0], id=full_id)
        raise DeclarationError(f"{assignment} has no exercise {name}")

    def _search(self, name: str) -> list[Declaration]:
        package, path = self.modules.load(name), self.modules.path_of(name)
        files = sorted(path.glob("[!_.]*.py")) if path and path.is_dir() else []
        modules = [package, *(self.modules.load(f"{name}.{file.stem}") for file in files if file.stem.isidentifier())]
        worked = [
            each
            for module in modules
            for value in vars(module).values()
            if getattr(value, "__module__", None) == module.__name__
            for each in getattr(value, "exercises", [])
        ]
        return [*(each.declaration for each in worked), *getattr(package, "EXERCISES", [])]
