"""Packing a released folder into one notebook that needs nothing beside it."""

import base64
import json

from autograder.basics.files import Files, zipped
from autograder.rebuild.reading import UNPACKING_ENDS, UNPACKING_STARTS

UNPACKING = """\
def _unpack(packed):
    import base64, io, os, sys, tempfile, zipfile
    library = tempfile.mkdtemp(prefix="tree-course-")
    archive = zipfile.ZipFile(io.BytesIO(base64.b64decode(packed)))
    for name in archive.namelist():
        if name.startswith("course_lib/"):
            archive.extract(name, library)
        elif not os.path.exists(name):
            archive.extract(name)
    sys.path.insert(0, library)
"""


def one_file_edition(notebook: bytes, files: Files) -> bytes:
    """The first code cell, folded away, also carries the other files. Grading takes those lines out again."""
    edition = json.loads(notebook)
    first = next((cell for cell in edition["cells"] if cell["cell_type"] == "code"), None)
    if first is None or not files:
        return notebook
    packed = base64.b64encode(zipped(files)).decode()
    first["source"] = f'{UNPACKING_STARTS}\n{UNPACKING}_unpack("{packed}")\n{UNPACKING_ENDS}\n' + "".join(
        first["source"]
    )
    first["metadata"] |= {"jupyter": {"source_hidden": True}, "cellView": "form"}
    first["metadata"].get("nbgrader", {}).pop("checksum", None)  # or Validate would call the cell changed
    return json.dumps(edition, indent=1).encode()
