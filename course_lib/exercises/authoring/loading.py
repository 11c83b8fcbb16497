"""Running a course's own Python files, apart from the installed package and from every other course."""

import builtins
import hashlib
import importlib.util
import sys
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

BANK, AUTHORING = "course_lib.exercises", "course_lib.exercises.authoring"
INSTALLED = Path(__file__).parents[3]


class CourseModules:
    """Its files import one another by their usual names, and get the course's own copies.

    The installed bank is public, so it never stands in for one of the course's files.
    """

    def __init__(self, root: Path, version: str) -> None:
        self.root, self._version = root, version
        self._loaded: dict[str, ModuleType] = {}
        self._builtins = vars(builtins) | {"__import__": self._import}

    @classmethod
    def at(cls, root: Path) -> "CourseModules":
        """An edit gives a new set of modules: Formgrader's server outlives edits."""
        files = sorted(path for path in (root / "course_lib").rglob("*") if path.suffix != ".pyc" and path.is_file())
        state = [(str(path), path.stat().st_mtime_ns, path.stat().st_size) for path in files]
        return _modules_of(root, hashlib.sha256(ascii([root, state]).encode()).hexdigest()[:12])

    def path_of(self, name: str) -> Path | None:
        """A module's file, or a package's folder."""
        path = self.root.joinpath(*name.split("."))
        if path.with_suffix(".py").is_file():
            return path.with_suffix(".py")
        return path if any(path.rglob("*.py")) else None

    def load(self, name: str) -> ModuleType:
        if name in self._loaded:
            return self._loaded[name]
        if (path := self.path_of(name)) is None:
            raise ModuleNotFoundError(f"this course has no {name.replace('.', '/')}. Restore it, or write it")
        parent, _, child = name.rpartition(".")
        package = self.load(parent) if self._is_own(parent) else None
        if name in self._loaded:  # its package imported it
            return self._loaded[name]
        file = path / "__init__.py" if path.is_dir() else path
        module = self._loaded[name] = ModuleType(f"{name}@{self._version}")
        vars(module).update(
            __file__=str(file), __builtins__=self._builtins, __package__=name if path.is_dir() else parent
        )
        sys.modules[module.__name__] = module  # where dataclasses and inspect look for it
        try:
            if file.exists():
                exec(compile(file.read_bytes(), file, "exec"), vars(module))
        except BaseException:
            del self._loaded[name]
            raise
        if package:
            setattr(package, child, module)
        return module

    def imported(self, name: str) -> ModuleType:
        """The course's own module of this name, or else the installed one."""
        return self.load(name) if self._is_own(name) else importlib.import_module(name)

    def _is_own(self, name: str) -> bool:
        if f"{name}.".startswith(f"{BANK}."):
            return not f"{name}.".startswith(f"{AUTHORING}.")
        path = self.path_of(name) if name.startswith("course_lib.") else None
        return bool(path and path.is_file() and not (INSTALLED / path.relative_to(self.root)).exists())

    def _import(
        self, name: str, globals: Mapping[str, Any], locals: Any = None, fromlist: Sequence[str] = (), level: int = 0
    ) -> Any:
        name = importlib.util.resolve_name("." * level + name, globals["__package__"]) if level else name
        own = [each for each in fromlist or () if self._is_own(f"{name}.{each}") and self.path_of(f"{name}.{each}")]
        if not (own or self._is_own(name)):
            return builtins.__import__(name, globals, locals, fromlist)
        if not fromlist:
            raise ImportError(f"write `from {name} import ...`, so that the course's own copy is used")
        module = self.imported(name)
        found = ModuleType(name)
        vars(found).update(
            vars(module) | {each: self.load(f"{name}.{each}") for each in own if not hasattr(module, each)}
        )
        return found


_modules_of = lru_cache(maxsize=8)(CourseModules)
