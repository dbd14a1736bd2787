"""This module turns a package's test data into cases: samples are visible, the others hidden."""

from grader.commands.importers.kattis.folders import DATA, Folder, read_folders
from grader.commands.importers.kattis.package import Package
from grader.commands.importers.kattis.scoring import score
from grader.commands.importers.kattis.validators import Validator
from grader.commands.importers.tree import Name
from grader.core.encoding import as_unix_text
from grader.core.errors import FileLocation, UserError
from grader.core.results import round_points
from grader.core.text import escape
from grader.core.yaml_writer import Keys

_FLAGS = ("output_validator_args", "output_validator_flags")


def import_cases(package: Package, validator: Validator) -> None:
    """Add a case to the draft for each input, with its group, points and comparison."""
    tree, draft = package.tree, package.draft
    tops = read_folders(package, needs_answers=not validator.program)
    if not tops:
        fix = "Put pairs such as 1.in and 1.ans in data/sample and data/secret."
        raise UserError("the package has no test case.", fix, FileLocation(tree.shown))
    scoring = score(package, tops)
    for top in tops:
        for folder in top.walk():
            for name in folder.inputs:
                keys: Keys = {"group": scoring.group_of[name]}
                if top.name == "secret":
                    keys["hidden"] = True
                if (points := scoring.points.get(name, 1)) != 1:
                    keys["points"] = round_points(points)
                _add_case(package, folder, name, keys, validator)
    if any(scoring.groups.values()):
        draft.keys["groups"] = scoring.groups
    for key in ("compare", "interactor"):
        draft.hoist(key)
    if not any(top.name == "sample" for top in tops):
        draft.remarks.append("Every case is hidden, since no sample has an input file.")


def _add_case(
    package: Package, folder: Folder, input_name: Name, keys: Keys, validator: Validator
) -> None:
    tree, draft = package.tree, package.draft
    name = str(input_name.relative_to(DATA).with_suffix(""))
    settings = package.settings(input_name.with_suffix(".yaml"))
    hint = settings.at("hint").text()
    if tree.is_file(input_name.with_suffix(".hint")):
        hint = as_unix_text(package.take(input_name.with_suffix(".hint"))).decode(errors="replace")
    if hint.strip():
        keys["hint"] = escape(hint.strip(), keep="\n")
    if args := (settings.at("args") or folder.inherited("args")).words():
        keys["args"] = args
    files_folder = input_name.with_suffix(".files")
    if files := [
        (str(file.relative_to(files_folder)), package.take(file))
        for file in tree.under(files_folder)
    ]:
        keys["files"] = draft.data.named(name, files)
    flags = settings.at(_FLAGS[0]) or folder.inherited(*_FLAGS)
    keys |= validator.keys_for(package, [package.config.at("validator_flags"), flags])
    if "hidden" in keys and (settings.at("full_feedback") or folder.inherited("full_feedback")):
        draft.omit("full_feedback: every secret case is hidden.")
    answer = input_name.with_suffix(".ans")
    expected = package.take(answer) if tree.is_file(answer) else None
    draft.add_case(name, keys, package.take(input_name), expected)
