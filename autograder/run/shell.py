"""An IPython shell that behaves like a notebook's kernel and collects each cell's output."""

import ast
import base64
import contextlib
import io
import subprocess
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

MAX_TEXT = 20_000  # for each cell
MAX_PICTURE_BYTES = 2_000_000


class Outputs(io.TextIOBase):
    """A cell's printed text and pictures, up to a limit. It stands in for stdout and stderr."""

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

    def transform_cell(self, raw_cell: str) -> str:
        """IPython's search for magics takes longer than most cells do, and valid Python has none."""
        try:
            ast.parse(raw_cell)
        except (SyntaxError, ValueError):
            return super().transform_cell(raw_cell)
        return raw_cell + "\n"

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
            done = subprocess.run(self.var_expand(command, depth=1), shell=True, capture_output=True, check=False)
            OUTPUTS.write((done.stdout + done.stderr).decode(errors="replace"))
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
