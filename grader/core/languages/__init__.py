"""This package defines the built-in languages, with one YAML file for each."""

from functools import cache
from pathlib import Path

import msgspec
import yaml

from grader.core.languages.model import Language


@cache
def built_in() -> dict[str, Language]:
    """Return the built-in languages by name."""
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    return {
        path.stem: msgspec.convert(
            {"name": path.stem, **yaml.load(path.read_bytes(), loader)}, Language
        )
        for path in sorted(Path(__file__).parent.glob("*.yaml"))
    }


def languages_built_by(language: Language) -> tuple[Language, ...]:
    """Return the language, and the others whose sources its build takes, as C++ takes C."""
    names = (*language.builds, *(("c",) if ".c" in language.links else ()))
    return (language, *(built_in()[name] for name in names))
