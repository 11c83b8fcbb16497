"""An IPython shell that behaves like a notebook's kernel and collects each cell's output."""

import ast
import base64
import contextlib
import io
import logging
import re
import subprocess
import sys
import traceback
from types import CodeType, FrameType
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

MAX_TEXT = 20_000  # for each cell
MAX_PICTURE_BYTES = 2_000_000
UNITTEST_PASSED = re.compile(r"Ran [1-9]\d* tests? in \S+\s+OK( \(.*\))?\s*$")


class Outputs(io.TextIOBase):
    """A cell's printed text and pictures, up to a limit. It stands in for stdout."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self.start()

    def start(self) -> None:
        self.texts: list[str] = []
        self.pictures: list[str] = []
        self.room, self.picture_room = MAX_TEXT, MAX_PICTURE_BYTES

    def write(self, text: str) -> int:
        if self.room > 0:
            self.texts.append(text[: self.room])
            self.room -= len(text)
            if self.room <= 0:
                self.texts.append("\n[more output was cut]")
        return len(text)

    def close(self) -> None:
        pass

    def add(self, data: dict[str, Any]) -> None:
        if picture := data.get("image/png"):
            self.picture_room -= len(picture)
            if self.picture_room >= 0:
                self.pictures.append(picture if isinstance(picture, str) else base64.b64encode(picture).decode())
        else:
            self.write(f"{data.get('text/plain', '')}\n")


OUTPUTS = Outputs()


class Errors(io.TextIOBase):
    """Stands in for stderr. A test that writes here has failed, as in nbgrader, unless it is a warning."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self.students_cells: set[str] = set()  # what their own code prints is not the test's verdict
        self.reports: list[str] = []

    def write(self, text: str) -> int:
        if not any(self._is_harmless(frame) for frame, _ in traceback.walk_stack(sys._getframe())):
            if not self.reports or UNITTEST_PASSED.search(self.reports[-1]):
                self.reports.append("")
            self.reports[-1] = (self.reports[-1] + text)[-MAX_TEXT:]
        return OUTPUTS.write(text)

    def close(self) -> None:
        pass

    def complaint(self) -> bool:
        """unittest writes here when all is well, too."""
        return any(text.strip() and ("\nFAILED (" in text or not UNITTEST_PASSED.search(text)) for text in self.reports)

    def _is_harmless(self, frame: FrameType) -> bool:
        module = frame.f_globals.get("__name__")
        if module == "logging" and isinstance(record := frame.f_locals.get("record"), logging.LogRecord):
            return record.levelno <= logging.WARNING
        return module in ("warnings", "_py_warnings") or frame.f_code.co_filename in self.students_cells


class _Publisher(DisplayPublisher):
    def publish(self, data: Any, *args: Any, **kwargs: Any) -> None:
        OUTPUTS.add(data)


class _LastValue(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        OUTPUTS.add(format_dict)


class ForgivingImports(ast.NodeTransformer):
    """A package that only the student has installed must not stop the rest of the cell."""

    active = False

    def visit_Module(self, module: ast.Module) -> ast.Module:
        for place, statement in enumerate(module.body if self.active else []):
            if isinstance(statement, ast.Import | ast.ImportFrom):
                text = ast.unparse(statement)
                if not any(name in text for name in ("__future__", "course_lib", "autograder")):
                    report = "get_ipython().missing_modules.append(_missing.name)"
                    module.body[place] = ast.parse(
                        f"try: {text}\nexcept ModuleNotFoundError as _missing: {report}"
                    ).body[0]
        return module


class Shell(InteractiveShell):
    missing_modules: list[str] = []
    errors = Errors()

    def start_cell(self, is_students: bool, carry_on: bool) -> None:
        self.is_students, self.carry_on = is_students, carry_on
        self.passed_over: list[Exception] = []
        self.errors.reports = []

    async def run_code(self, code_obj: CodeType, result: Any = None, **options: Any) -> bool:
        """IPython runs a cell's statements through this one by one, until it returns True for an error."""
        if self.is_students:
            self.errors.students_cells.add(code_obj.co_filename)
        failed = await super().run_code(code_obj, result, **options)
        if failed and self.carry_on and isinstance(getattr(result, "error_in_exec", None), Exception):
            self.passed_over.append(result.error_in_exec)
            return False
        return failed

    def transform_cell(self, raw_cell: str) -> str:
        """IPython's search for magics takes longer than most cells do, and valid Python has none."""
        try:
            ast.parse(raw_cell)
        except (SyntaxError, ValueError):
            return super().transform_cell(raw_cell)
        return raw_cell + "\n"

    def should_run_async(self, raw_cell: str, **options: Any) -> bool:
        return ("await" in raw_cell or "async" in raw_cell) and super().should_run_async(raw_cell, **options)

    def transform_ast(self, node: Any) -> Any:
        """IPython then walks the whole cell to mend its line numbers, which ours already have."""
        if len(self.ast_transformers) > 1:
            return super().transform_ast(node)
        return self.ast_transformers[0].visit(node)

    def _tee(self, channel: str) -> Any:
        return contextlib.nullcontext()  # IPython would keep its own copy of all output, with no limit

    def ask_exit(self) -> None:
        pass

    def enable_gui(self, gui: Any = None) -> None:
        pass

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        pass  # errors are read from the cell's result

    def showsyntaxerror(self, *args: Any, **kwargs: Any) -> None:
        pass

    def system(self, command: str) -> None:
        """`!` lines. Installing is skipped, and a command that cannot start does not stop its cell."""
        if " install " in command:
            return
        try:
            done = subprocess.run(self.var_expand(command, depth=1), shell=True, capture_output=True, errors="replace")
            OUTPUTS.write(done.stdout + done.stderr)
        except OSError as error:
            OUTPUTS.write(f"{error}\n")


def make_shell(profile: str) -> Shell:
    config = Config({"HistoryManager": {"enabled": False}})
    shell = Shell.instance(
        config=config, ipython_dir=profile, display_pub_class=_Publisher, displayhook_class=_LastValue
    )
    for installer in ("pip", "conda", "mamba", "micromamba", "uv"):
        shell.register_magic_function(lambda line: None, "line", installer)
    return shell
