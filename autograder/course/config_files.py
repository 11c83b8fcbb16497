"""Loading nbgrader's settings: a course's own, and those of the machine or the hub that they are laid over."""

from contextvars import ContextVar
from pathlib import Path

from jupyter_core.paths import jupyter_config_path
from traitlets.config import Application, Config, PyFileConfigLoader

from autograder.basics.errors import CourseError

CONFIG_FILE = "nbgrader_config.py"
_is_loading = ContextVar("is_loading", default=False)  # a site's file may itself load a course's


def own_config(root: Path) -> Config:
    try:
        return PyFileConfigLoader(CONFIG_FILE, path=str(root)).load_config()
    except Exception as error:
        raise CourseError(f"{root / CONFIG_FILE} has a fault: {type(error).__name__}: {error}") from error


def site_config(course_root: Path) -> Config:
    if _is_loading.get():
        return Config()
    token = _is_loading.set(True)
    try:
        loader = Application()
        folders = [folder for folder in jupyter_config_path() if Path(folder).resolve() != course_root.resolve()]
        loader.load_config_file("nbgrader_config", path=folders)
        return loader.config
    finally:
        _is_loading.reset(token)
