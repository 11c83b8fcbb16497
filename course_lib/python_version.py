"""Stops with a clear message on a Python that is too old for the lessons."""

import platform
import sys

OLDEST = (3, 10)

if sys.version_info < OLDEST:
    raise ImportError(
        f"These lessons need Python 3.10 or newer, and this kernel runs {platform.python_version()}. "
        "Install a newer Python, or open the one-file edition of this lesson in Google Colab."
    )
