"""Which names a cell binds and which it needs, found without running it."""

import ast
import functools
import symtable
import warnings
from dataclasses import dataclass

from IPython.core.inputtransformer2 import TransformerManager

UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
MAX_MAGIC_CELL = 20_000  # IPython's transformer slows down badly on longer cells

warnings.filterwarnings("ignore", module="<cell>")  # such as a student's invalid escape sequence


@dataclass(frozen=True)
class Names:
    binds: frozenset[str] = frozenset()
    imports: frozenset[str] = frozenset()
    uses: frozenset[str] = frozenset()

    @property
    def needs(self) -> frozenset[str]:
        return self.uses - self.binds


def as_python(source: str) -> str:
    """The cell with its magics and shell lines written as Python."""
    has_magic = any(line.lstrip().startswith(("%", "!")) or "= !" in line for line in source.splitlines())
    if not (has_magic or source.lstrip("\n").startswith((" ", "\t"))) or len(source) > MAX_MAGIC_CELL:
        return source
    if source.lstrip().startswith(("%%time\n", "%%capture")):
        return as_python(source.lstrip().partition("\n")[2])
    try:
        return TransformerManager().transform_cell(source)
    except Exception:  # it raises many kinds of error on text that is not code
        return source


def statements(source: str) -> list[ast.stmt] | None:
    try:
        return ast.parse(as_python(source), "<cell>").body
    except UNPARSABLE:
        return None


@functools.lru_cache(maxsize=1024)
def names_in(source: str) -> Names:
    try:
        table = symtable.symtable(as_python(source), "<cell>", "exec")
    except UNPARSABLE:
        return Names()
    symbols = table.get_symbols()
    imports = {symbol.get_name() for symbol in symbols if symbol.is_imported()}
    binds = imports | {symbol.get_name() for symbol in symbols if symbol.is_assigned()}
    used = {symbol.get_name() for symbol in symbols if symbol.is_referenced()}
    scopes = table.get_children()
    for scope in scopes:
        scopes += scope.get_children()
        used |= {symbol.get_name() for symbol in scope.get_symbols() if symbol.is_global()}
    return Names(frozenset(binds), frozenset(imports), frozenset(used))
