"""What a course's nbgrader_config.py calls, so that nbgrader's commands and Formgrader give our marks."""

import json
import sys
from pathlib import Path

from traitlets.config import Config

from autograder.errors import CourseError
from autograder.files import write_file
from autograder.site_config import site_config

TAKEOVER = "autograder.hooks.converters.Takeover"
CONVERTERS = ("GenerateAssignment", "Autograde", "GenerateFeedback")


def configure(c: Config, root: Path) -> None:
    """For nbgrader_config.py to call first. Anything that it sets afterwards wins, and so does a hub's exchange."""
    site = site_config(root)
    c.TreeCourse.is_configured = True
    c.CourseDirectory.root = str(root)
    c.CourseDirectory.course_id = "tree-course"  # of a course that does not name its own
    if "root" not in site.Exchange:
        c.Exchange.root = str(root / "exchange")
        (root / "exchange").mkdir(exist_ok=True)
    if not site.ExchangeFactory:
        c.ExchangeFactory.collect = "autograder.hooks.exchange.Collect"
        c.ExchangeFactory.release_feedback = "autograder.hooks.exchange.ReleaseFeedback"
    for converter in CONVERTERS:
        c[converter].exporter_class = TAKEOVER
    c.ExportApp.plugin_class = "autograder.hooks.export.CsvExport"
    if "nbgrader.apps.api" in sys.modules:
        from autograder.hooks.formgrader import show_totals_after_penalties

        show_totals_after_penalties()


def fail_closed(root: Path) -> None:
    """nbgrader carries on as stock when nbgrader_config.py fails to load, but it still reads the JSON file beside it.

    That names our exporter. Without this package it cannot be imported, and with it, it refuses a broken course.
    """
    path = root / "nbgrader_config.json"
    try:
        held = json.loads(path.read_bytes()) if path.exists() else {}
    except ValueError as error:
        raise CourseError(f"{path} is not valid JSON: {error}") from error
    wanted = held | {name: held.get(name, {}) | {"exporter_class": TAKEOVER} for name in CONVERTERS}
    if wanted != held:
        write_file(path, json.dumps(wanted, indent=2).encode() + b"\n")
