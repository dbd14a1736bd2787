"""This module imports how a package judges output: by the default validator or by a program."""

from typing import NamedTuple

from grader.commands.importers.kattis.package import Package
from grader.commands.importers.kattis.programs import why_unusable
from grader.commands.importers.kattis.settings import Setting
from grader.commands.importers.tree import Name
from grader.core.encoding import decode, encode
from grader.core.errors import FileLocation, UserError
from grader.core.text import listing, quote
from grader.core.yaml_writer import Keys, OneLine

_TOLERANCES = {
    "float_tolerance": ("absolute", "relative"),
    "float_absolute_tolerance": ("absolute",),
    "float_relative_tolerance": ("relative",),
}
_SWITCHES = ("case_sensitive", "space_change_sensitive")


class Validator(NamedTuple):
    """A `Validator` names the package's output validator in the new suite."""

    program: str = ""  # empty for the default validator
    is_interactive: bool = False

    def keys_for(self, package: Package, flags: list[Setting]) -> Keys:
        """Return the `compare` or `interactor` key for a case with these validator flags."""
        if not self.program:
            return {"compare": _default_comparison(package, flags)}
        args = [word for setting in flags for word in _words(package, setting)]
        named = OneLine(program=self.program, args=args) if args else self.program
        return {"interactor": named} if self.is_interactive else {"compare": OneLine(checker=named)}


def import_validator(package: Package) -> Validator:
    """Copy the package's output validator into the draft, if it has one."""
    tree, is_interactive = package.tree, "interactive" in package.kinds
    if package.is_legacy and not {"custom", "interactive"} & package.kinds:
        return Validator()
    single = Name("output_validator")
    found = tree.children(Name("output_validators"))
    if inside := tree.children(single):
        found = inside if len(inside) == 1 else [single]
    if not found and (is_interactive or "custom" in package.kinds):
        cause = "the package needs an output validator, and has none."
        raise UserError(
            cause, "Put it in output_validator/ or output_validators/.", FileLocation(tree.shown)
        )
    if not found:
        return Validator()
    if len(found) > 1:
        cause = f"a case can have one checker, and there are {listing(map(str, found))}."
        raise UserError(cause, "Keep one, or join them in one program.", FileLocation(tree.shown))
    if reason := why_unusable(package, found[0]):
        fix = "Make it plain sources in a language that `grader doctor` lists."
        cause = f"the output validator cannot be used: {reason}."
        raise UserError(cause, fix, FileLocation(tree.root / found[0]))
    target = Name("interactor" if is_interactive else "checker")
    if tree.is_file(found[0]):
        target /= found[0].name
    if "scoring" in package.kinds and (
        "score" in package.kinds
        or (not package.is_legacy and _mentions(package, found[0], b"score.txt"))
    ):
        package.draft.omit(
            "Scores that the validator writes to score.txt: a case that it accepts gets all its "
            "points. For partial credit, have it write a share to score_multiplier.txt."
        )
    return Validator(package.copy(found[0], target), is_interactive)


def _mentions(package: Package, program: Name, text: bytes) -> bool:
    return any(text in package.tree.read(name) for name in package.tree.under(program))


def _words(package: Package, setting: Setting) -> list[str]:
    return [decode(package.fill_constants(encode(word))) for word in setting.words()]


def _default_comparison(package: Package, flags: list[Setting]) -> Keys:
    switches, tolerance = set(), OneLine()
    for setting in flags:
        words = iter(_words(package, setting))
        for word in words:
            if word in _TOLERANCES:
                amount = setting.parse_number(next(words, ""), may_be_zero=True)
                tolerance |= dict.fromkeys(_TOLERANCES[word], amount)
            elif word in _SWITCHES:
                switches.add(word)
            else:
                fix = f"The default validator knows {listing((*_SWITCHES, *_TOLERANCES))}."
                raise setting.error(f"has the unknown flag {quote(word)}.", fix)
    keys = OneLine(mode="exact" if "space_change_sensitive" in switches else "tokens")
    if "case_sensitive" not in switches:
        keys["ignore_case"] = True
    if tolerance:
        keys["tolerance"] = tolerance
    return keys
