"""What a course's nbgrader_config.py calls, so that nbgrader's commands and Formgrader give our marks."""

import sys
from pathlib import Path

from traitlets.config import Config

from autograder.course.config_files import site_config
from autograder.course.fail_closed import CONVERTERS, TAKEOVER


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
