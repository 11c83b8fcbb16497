"""Pictures in a student's text. However an editor stored one, it ends as an attachment of its cell."""

import base64
import hashlib
import mimetypes
import posixpath
import re
from typing import Any
from urllib.parse import unquote

from autograder.basics.files import Files
from autograder.rebuild.outputs import dict_at, joined

# Not SVG, which can hold scripts.
ENDINGS = {
    "image/png": ".png",
    "image/jpeg": ".jpg",
    "image/gif": ".gif",
    "image/webp": ".webp",
}  # SVG can hold scripts
BASE64 = re.compile(r"[A-Za-z0-9+/=\n]*")
IN_MARKDOWN = r"!\[[^\]\n]{0,300}\]\(<?((?:[^()<>\"\n]++|\([^()\n]{0,20}\))++)>?(?: ?\"[^\"\n]{0,300}\")?\)"
IN_HTML = r"""<img\s[^<>]{0,300}?src=["']([^"'<>]++)["'][^<>]{0,300}>"""
PICTURE = re.compile(f"{IN_MARKDOWN}|{IN_HTML}")
MAX_PICTURES = 50  # in one cell

Attachments = dict[str, dict[str, str]]  # name -> type -> base64


def with_pictures_attached(source: str, attached: dict[str, Any], files: Files) -> tuple[str, Attachments]:
    """JupyterLab attaches a picture, Colab writes it into the text, and a student may link to one of their `files`."""
    attachments: Attachments = {}

    def attach(link: re.Match[str]) -> str:
        for kind, data in _bundle((link[1] or link[2]).strip(), attached, files).items():
            if kind in ENDINGS and (picture := _decoded(joined(data))):
                name = hashlib.sha256(picture).hexdigest()[:16] + ENDINGS[kind]
                attachments[name] = {kind: base64.b64encode(picture).decode()}
                return f"![picture](attachment:{name})"
        return link[0]

    return PICTURE.sub(attach, source, count=MAX_PICTURES), attachments


def _bundle(address: str, attached: dict[str, Any], files: Files) -> dict[str, Any]:
    if address.startswith("attachment:"):
        name = address.removeprefix("attachment:")
        return dict_at(attached, name) or dict_at(attached, unquote(name))
    if address.startswith("data:"):
        kind, _, data = address.removeprefix("data:").partition(";base64,")
        return {kind: data}
    path = posixpath.normpath(unquote(address))
    return {mimetypes.guess_type(path)[0] or "": base64.b64encode(files[path]).decode()} if path in files else {}


def _decoded(data: str) -> bytes:
    try:
        return base64.b64decode(data)
    except ValueError:
        return b""
