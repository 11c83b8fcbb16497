"""Which paths student code may read."""

import site
import sys
from collections.abc import Iterator
from pathlib import Path

SYSTEM = [
    "/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/local/bin", "/usr/local/lib",
    "/usr/share/fonts", "/usr/local/share/fonts", "/usr/share/zoneinfo", "/etc/fonts", "/etc/ld.so.cache",
    "/etc/localtime", "/etc/mime.types", "/dev/urandom", "/dev/zero", "/proc/cpuinfo", "/proc/meminfo",
    "/sys/devices/system/cpu", "/sys/fs/cgroup",
]  # fmt: skip
OUR_PACKAGES = ("autograder", "course_lib")


def libraries() -> list[Path]:
    python = [Path(prefix, part) for prefix in (sys.prefix, sys.base_prefix) for part in ("bin", "lib", "lib64")]
    packages = [*site.getsitepackages(), *(entry for entry in sys.path if entry.endswith("-packages"))]
    everything: list[str | Path] = [*SYSTEM, *python, Path(sys.prefix, "pyvenv.cfg"), *packages]
    return sorted({Path(path).resolve() for path in everything if Path(path).exists()})


def with_other_copies(private: list[Path], readable: list[Path]) -> list[Path]:
    """Adds any copy of this project that is installed among the libraries: it holds the answers too."""
    sites = [*readable, *(folder for root in readable for folder in root.glob("python3*/*-packages"))]
    copies = [folder / name for folder in sites for name in OUR_PACKAGES if (folder / name).exists()]
    return sorted({path.resolve() for path in private + copies})


def carve(root: Path, holes: list[Path]) -> Iterator[Path]:
    """The fewest paths that cover `root` without the holes in it. Landlock can allow, but not exclude."""
    inside = [hole for hole in holes if hole.is_relative_to(root)]
    if not inside:
        yield root
    elif root not in inside:
        for child in root.iterdir():
            if not child.is_symlink():  # its target is allowed, or not, in its own right
                yield from carve(child, inside)
