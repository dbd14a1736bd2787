"""This module handles the files that a build tool such as make leaves in a program's folder."""

from pathlib import Path

from grader.core.errors import Unrunnable
from grader.core.text import listing

NOT_ONE_PROGRAM = "The build made"
_MAGIC_NUMBERS = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"MZ\x90\x00", b"\x64\x86", b"\x4c\x01")


def remove_compiled_files(folder: Path) -> None:
    """Remove submitted executables and object files, which make would take to be up to date."""
    for path in folder.rglob("*"):
        if path.is_file() and path.suffix in ("", ".o", ".obj", ".out", ".exe"):
            with path.open("rb") as file:
                compiled = file.read(4).startswith(_MAGIC_NUMBERS)
            if compiled:
                path.unlink()


def executables(folder: Path) -> dict[Path, int]:
    """Return each executable file under `folder`, with its modification time."""
    return {
        path.relative_to(folder): path.stat().st_mtime_ns
        for path in folder.rglob("*")
        if not path.is_symlink() and path.is_file() and path.stat().st_mode & 0o100
    }


def find_built_program(folder: Path, before: dict[Path, int], name: str = "") -> str:
    """Return the program that the build made, or raise `Unrunnable` if there is not just one.

    Libraries are ignored. Among several programs, one called `name` is preferred. Failing that,
    tests are ignored and one called `main` is preferred.
    """
    made = [path for path, changed in executables(folder).items() if before.get(path) != changed]
    made = [path for path in made if path.suffix not in (".so", ".dylib")]
    made = [path for path in made if path.stem.lower() == name.lower()] or made
    made = [path for path in made if "test" not in path.name.lower()] or made
    made = [path for path in made if path.name == "main"] or made
    if len(made) == 1:
        return f"./{made[0]}"
    outcome = f"several programs: {listing(map(str, sorted(made)))}" if made else "no program"
    raise Unrunnable(f"{NOT_ONE_PROGRAM} {outcome}. Its first target must make exactly one.")
