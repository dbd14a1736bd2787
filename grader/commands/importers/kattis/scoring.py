"""This module turns a package's scores into points for cases, and all-or-nothing groups."""

import math
from dataclasses import dataclass, field

from grader.commands.importers.kattis.folders import Folder
from grader.commands.importers.kattis.package import Package
from grader.commands.importers.tree import Name
from grader.core.yaml_writer import Keys, OneLine

_LEGACY_KEYS = ("accept_score", "grader_flags", "on_reject", "grading")
_LEGACY_AGGREGATIONS = ("sum", "avg", "min", "max")


@dataclass
class Scoring:
    """A `Scoring` holds each input's points and group, and each group's suite keys."""

    points: dict[Name, float] = field(default_factory=dict)  # by input; one point if it is absent
    group_of: dict[Name, str] = field(default_factory=dict)
    groups: dict[str, Keys] = field(default_factory=dict)

    def share(self, total: float, inputs: list[Name]) -> None:
        """Divide `total` among the inputs, in round figures that add up to it."""
        units_per_point = 100 if total >= len(inputs) / 10 else 10_000
        units, remainder = divmod(round(total * units_per_point), len(inputs))
        for index, name in enumerate(inputs):
            self.points[name] = (units + (index < remainder)) / units_per_point

    def total(self, inputs: list[Name]) -> float:
        """Return the sum of the inputs' points."""
        return sum(self.points[name] for name in inputs)

    def join(self, folder: Folder, total: float) -> None:
        """Make the folder, with all that is in it, one all-or-nothing group worth `total`."""
        self.share(total, folder.all_inputs())
        self.group_of |= dict.fromkeys(folder.all_inputs(), folder.name)
        self.groups[folder.name] = OneLine(all_or_nothing=True)


def score(package: Package, tops: list[Folder]) -> Scoring:
    """Work out the points and groups of all the test data."""
    folders = [folder for top in tops for folder in top.walk()]
    scoring = Scoring(group_of={name: folder.name for folder in folders for name in folder.inputs})
    if "scoring" not in package.kinds:
        package.draft.remarks.append(
            "Each case is worth a point. Kattis accepts only a full score."
        )
    elif package.is_legacy or any(folder.inherited(*_LEGACY_KEYS) for folder in folders):
        for top in tops:
            _score_as_legacy(package, top, scoring)
            if (
                top.name == "sample"
                and "ignore_sample" in top.settings[-1].at("grader_flags").words()
            ):
                scoring.share(0, top.all_inputs())
    else:
        for top in tops:
            if top.name == "sample":
                scoring.share(0, top.all_inputs())
            else:
                _score_by_maximum(package, top, 100, scoring)
    scoring.groups = {
        name: scoring.groups.get(name, OneLine()) for name in scoring.group_of.values()
    }
    for folder in folders:
        _add_needs(folder, scoring)
    return scoring


def _score_as_legacy(package: Package, folder: Folder, scoring: Scoring) -> None:
    scoring.points |= dict.fromkeys(
        folder.inputs, folder.inherited("accept_score").number(1, may_be_zero=True)
    )
    for inner in folder.folders:
        _score_as_legacy(package, inner, scoring)
    parts = [[name] for name in folder.inputs] + [inner.all_inputs() for inner in folder.folders]
    totals = [scoring.total(part) for part in parts]
    flags = folder.inherited("grader_flags").words()
    aggregation = next((flag for flag in reversed(flags) if flag in _LEGACY_AGGREGATIONS), "sum")
    if aggregation == "min":
        scoring.join(folder, min(totals))
    elif aggregation != "sum":
        whole = math.fsum(totals)
        factor = 1 / len(parts) if aggregation == "avg" else max(totals) / (whole or 1)
        scoring.share(whole * factor, folder.all_inputs())
        if len(set(totals)) > 1:
            for part, total in zip(parts, totals, strict=True):
                scoring.share(total * factor, part)
    if folder.inherited("grading").text() == "custom" or aggregation == "max":
        package.draft.omit(f"The way that {folder.name} is scored: here its cases' points add up.")
    elif (
        aggregation != "min" and any(totals) and folder.inherited("on_reject").text() != "continue"
    ):
        package.draft.omit(f"Stopping at the first failure in {folder.name}: every case counts.")


def _score_by_maximum(package: Package, folder: Folder, total: float, scoring: Scoring) -> None:
    own = folder.settings[0]
    if (stated := own.at("max_score") or own.at("scoring").at("score")).text() == "unbounded":
        package.draft.omit(f"The unbounded score of {folder.name}: it is worth {total:g}.")
    else:
        total = stated.number(total, may_be_zero=True)
    aggregation = (own.at("score_aggregation") or own.at("scoring").at("aggregation")).text()
    is_subtask = folder.name != "secret" and bool(own)
    if aggregation in ("min", "pass-fail") or (is_subtask and not aggregation):
        scoring.join(folder, total)
        return
    subtasks = [inner for inner in folder.folders if inner.settings[0]]
    for inner in subtasks:
        _score_by_maximum(package, inner, total / len(subtasks), scoring)
    scored = {name for inner in subtasks for name in inner.all_inputs()}
    if unscored := [name for name in folder.all_inputs() if name not in scored]:
        scoring.share(max(0, total - scoring.total(list(scored))), unscored)


def _add_needs(folder: Folder, scoring: Scoring) -> None:
    required = folder.settings[0].at("require_pass")
    own = dict.fromkeys(scoring.group_of[name] for name in folder.all_inputs())
    for wanted in required.words():
        found = [name for name in scoring.groups if f"{name}/".startswith(f"{wanted}/")]
        if not found and wanted != "sample":
            raise required.error(f"names {wanted}, which has no cases.", "Name a group in data/.")
        for group in own:
            needs = scoring.groups[group].setdefault("needs", [])
            assert isinstance(needs, list)
            needs += [name for name in found if name not in own and name not in needs]
