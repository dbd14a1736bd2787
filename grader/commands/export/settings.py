"""A suite's settings as the keys that would give them."""

from collections.abc import Iterable, Iterator
from decimal import Decimal

from msgspec.structs import asdict

from grader.commands.export.assets import AssetCopier
from grader.core.languages import built_in
from grader.core.languages.model import Language
from grader.core.model import Case, Group, Limits
from grader.core.yaml_reader.programs import dump_validator
from grader.core.yaml_writer import Keys, OneLine

_TIMES = ("time", "wall", "build")


def compare_key(case: Case, assets: AssetCopier) -> object:
    """It names a mode, so it inherits nothing."""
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
    changed = {key: each for key, each in asdict(limits).items() if each != getattr(outer, key)}
    return OneLine({key: _quantity(key, amount) for key, amount in changed.items()})


def _quantity(key: str, amount: float) -> object:
    if key in _TIMES:
        return f"{Decimal(repr(amount)):f}".removesuffix(".0") + "s"
    if key == "processes":
        return amount
    units = (("GB", 1 << 30), ("MB", 1 << 20), ("KB", 1 << 10), ("B", 1))
    return next(f"{amount // factor}{unit}" for unit, factor in units if not amount % factor)


def groups_key(groups: Iterable[Group], used: set[str | None]) -> Keys:
    """A group that is not used is left out, and what it needs takes its place."""
    stands_for: dict[str, list[str]] = {}
    keys: Keys = {}
    for group in groups:
        needs = list(dict.fromkeys(each for name in group.needs for each in stands_for[name]))
        stands_for[group.name] = [group.name] if group.name in used else needs
        if group.name in used:
            settings = {"needs": needs, "all_or_nothing": group.all_or_nothing}
            keys[group.name] = OneLine({key: value for key, value in settings.items() if value})
    return keys


def languages_key(languages: tuple[Language, ...], assets: AssetCopier) -> object:
    keys = {each.name: OneLine(_overrides(each, assets)) for each in languages}
    if any(keys.values()):
        return keys
    return [] if list(keys) == list(built_in()) else list(keys)


def _overrides(language: Language, assets: AssetCopier) -> Iterator[tuple[str, object]]:
    standard = built_in().get(language.name) or Language(language.name, language.name, ())
    for key in ("extensions", "flags", "build", "run"):
        if getattr(language, key) != getattr(standard, key):
            yield key, list(getattr(language, key))
    if support := assets.support(language.support):
        yield "support", support
