"""This module turns a suite's settings back into the values of suite keys."""

from collections.abc import Iterable, Iterator
from decimal import Decimal

from msgspec.structs import asdict

from grader.commands.export.assets import AssetCopier
from grader.core.languages import built_in
from grader.core.languages.model import Language
from grader.core.model import Case, Group, Limits, Packages
from grader.core.yaml_reader.programs import dump_validator
from grader.core.yaml_writer import Keys, OneLine

_TIME_LIMITS = ("time", "wall", "build")


def compare_key(case: Case, assets: AssetCopier) -> object:
    """Return the case's `compare` value. It always names a mode, so that nothing is inherited."""
    comparison, tolerance = case.compare, case.compare.tolerance
    keys = OneLine(mode=comparison.mode)
    if comparison.ignore_case:
        keys["ignore_case"] = True
    if tolerance:
        keys["tolerance"] = {name: float(bound) for name, bound in asdict(tolerance).items()}
    if comparison.ignore:
        keys["ignore"] = list(comparison.ignore)
    if case.checker:
        keys["checker"] = dump_validator(assets.program(case.checker), case.checker.args)
    return keys if len(keys) > 1 else comparison.mode


def limits_key(limits: Limits, outer: Limits) -> Keys:
    """Return the `limits` value, with only the limits that differ from the outer ones."""
    changed = {key: value for key, value in asdict(limits).items() if value != getattr(outer, key)}
    return OneLine({key: _format_limit(key, amount) for key, amount in changed.items()})


def _format_limit(key: str, amount: float) -> object:
    if key in _TIME_LIMITS:
        return f"{Decimal(repr(amount)):f}".removesuffix(".0") + "s"
    if key == "processes":
        return amount
    units = (("GB", 1 << 30), ("MB", 1 << 20), ("KB", 1 << 10), ("B", 1))
    return next(f"{amount // factor}{unit}" for unit, factor in units if not amount % factor)


def groups_key(groups: Iterable[Group], used: set[str | None]) -> Keys:
    """Return the `groups` value. An unused group is replaced by the groups that it needs."""
    stands_for: dict[str, list[str]] = {}
    keys: Keys = {}
    for group in groups:
        needs = list(dict.fromkeys(needed for name in group.needs for needed in stands_for[name]))
        stands_for[group.name] = [group.name] if group.name in used else needs
        if group.name in used:
            settings = {"needs": needs, "all_or_nothing": group.all_or_nothing}
            keys[group.name] = OneLine({key: value for key, value in settings.items() if value})
    return keys


def packages_key(packages: Packages) -> Keys:
    """Return the `packages` value."""
    return OneLine({key: list(names) for key, names in asdict(packages).items() if names})


def languages_key(languages: tuple[Language, ...], assets: AssetCopier) -> object:
    """Return the `languages` value, with only what differs from the built-in languages."""
    keys = {language.name: OneLine(_overrides(language, assets)) for language in languages}
    if any(keys.values()):
        return keys
    return [] if list(keys) == list(built_in()) else list(keys)


def _overrides(language: Language, assets: AssetCopier) -> Iterator[tuple[str, object]]:
    standard = built_in().get(language.name) or Language(language.name, language.name, run=())
    for key in ("extensions", "flags", "build", "run"):
        if getattr(language, key) != getattr(standard, key):
            yield key, list(getattr(language, key))
    if support := assets.support(language.support):
        yield "support", support
    if classpath := assets.classpath(language.classpath):
        yield "classpath", classpath
