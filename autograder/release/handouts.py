"""Packing a released folder for handing out: as a zip, and as one notebook that needs nothing beside it."""

import base64
import io
import json
import zipfile

from autograder.files import Files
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


def zipped(files: Files, folder: str = "") -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(f"{folder}/{name}" if folder else name)
            entry.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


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
