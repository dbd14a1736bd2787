"""A kind that is defined wholly here, and runs nothing, must work in every command."""

import importlib
import json
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Annotated

import pytest
from msgspec import Meta, Struct
from msgspec.structs import replace

from grader.cli.arguments import parser
from grader.core.evidence import Evidence, Text
from grader.core.findings import Finding
from grader.core.results import Verdict
from grader.judge.explain.signature import signature_of
from grader.judge.verdict import result_of
from grader.kinds.base import CaseKind, CaseOutcome, KindKeys
from grader.kinds.registry import KINDS
from grader.suite.json_schema import json_schema


class MentionsSpec(Struct):
    mentions: Annotated[str | None, Meta(description="A word that the source must have")] = None


class MentionsFinding(StrEnum):
    NOT_MENTIONED = auto()


@dataclass(frozen=True)
class Mentions(CaseKind):
    """The student's source must contain a word."""

    word: str

    keys = KindKeys(MentionsSpec, program_text=("mentions",), synonyms={"says": "mentions"})

    @classmethod
    def parse(cls, context):
        return None if context.spec.mentions is None else cls(context.spec.mentions)

    def dump(self, copy_program):
        return {"mentions": self.word}

    def evaluate(self, case, target):
        if any(self.word.encode() in text for text in target.sources().values()):
            return CaseOutcome(case, result_of(case, Verdict.PASSED))
        finding = Finding(MentionsFinding.NOT_MENTIONED, "The source lacks a word.", "no mention")
        result = replace(
            result_of(case, Verdict.WRONG_OUTPUT, finding),
            evidence=Evidence(sections=(Text("mentions", "The word", self.word),)),
            signature=signature_of(case, "not mentioned", [], ""),
        )
        return CaseOutcome(case, result)

    def lint(self, case):
        return ["That word is short."] if len(self.word) < 6 else []


SUITE = """\
reference: right.py
mistakes: [{program: silent.py, hint: Be polite.}]
groups: {first: {}, second: {needs: [first]}}
cases:
  - {name: runs, group: first, stdout: ok}
  - {name: runs too, group: second, stdout: ok}
  - {name: polite, mentions: please, points: 4}
  - {name: grateful, mentions: thank, points: 8, hidden: true}
"""
CLASS = {
    "right.py": "print('ok')  # please, and thank you",
    "silent.py": "print('ok')",
    "broken.py": "print('ok'  # please, and thank you",
    "broken_and_silent.py": "print('ok'",
}


@pytest.fixture(autouse=True)
def registered(work, monkeypatch):
    monkeypatch.setitem(KINDS, "mentions", Mentions)
    monkeypatch.chdir(work.folder)
    work.suite(SUITE)
    work.write({name: CLASS[name] for name in ("right.py", "silent.py")}, "hw")
    work.write(CLASS, "class")


@pytest.fixture
def command(capsys):
    """Run a command in this process, where the kind is registered."""

    def run(*arguments):
        options = parser().parse_args(arguments)
        status = importlib.import_module(f"grader.cli.{options.command}").run(options)
        return status, capsys.readouterr().out

    return run


def test_check_explains_its_failure(command):
    status, printed = command("check", "hw", "class/silent.py")
    assert status == 1
    assert "The source lacks a word." in printed
    assert "The word:\n        | please\n" in printed
    assert "Hint: Be polite." in printed
    assert "Your output" not in printed
    assert "thank" not in printed


def test_it_earns_its_points_when_the_build_fails(work, command):
    assert command("grade", "hw", "class", "-o", "out")[0] == 0
    assert work.scores() == {"right": 14, "silent": 2, "broken": 12, "broken_and_silent": 0}
    verdicts = [case["verdict"] for case in work.submissions()["broken"]["cases"]]
    assert verdicts == ["build_failed", "build_failed", "passed", "passed"]


def test_its_failure_is_shown_beside_a_failed_build(work, command, junit_schema):
    _, printed = command("check", "--all", "hw", "class/broken_and_silent.py", "-o", "out")
    for text in (printed, work.read("out/index.html"), work.read("out/junit.xml")):
        assert "does not compile" in text
        assert "The source lacks a word." in text
    junit_schema.validate(work.folder / "out/junit.xml")
    case = work.submissions()["broken_and_silent"]["cases"][2]
    assert case["findings"][0]["kind"] == "not_mentioned"
    assert case["evidence"]["mentions"] == "please"


def test_a_suite_of_it_alone_builds_nothing(work, command):
    work.suite({"cases": [{"mentions": "please"}]})
    assert command("check", "hw", "class/broken.py", "-o", "out")[0] == 0
    assert work.results()["work"] == {"builds": 0, "runs": 0}


@pytest.mark.slow
def test_verify_holds_the_reference_to_it(work, command):
    status, printed = command("verify", "hw", "--mutate")
    assert status == 0
    assert "That word is short." in printed
    work.write({"right.py": "print('ok')  # thank you"}, "hw")
    status, printed = command("verify", "hw")
    assert status == 1
    assert 'the reference fails the case "polite"' in printed


def test_an_export_has_it_with_its_hint(work, command):
    assert command("export", "student", "hw", "-o", "pack")[0] == 0
    assert "mentions: please" in work.read("pack/suite.yaml")
    assert "thank" not in work.read("pack/suite.yaml")
    assert command("check", "pack", "class/right.py")[0] == 0
    assert "Hint: Be polite." in command("check", "pack", "class/silent.py")[1]


def test_the_editors_schema_has_its_key():
    key = json.loads(json_schema())["definitions"]["case"]["properties"]["mentions"]
    assert key["description"] == "A word that the source must have"


@pytest.mark.parametrize(
    ("case", "error"),
    [
        ("{mentions: a, stdin: b}", "does not run the program, so it cannot have stdin"),
        ("{mentions: a, call: f()}", "cannot have both call and mentions"),
        ("{says: a}", 'Did you mean "mentions"?'),
        ("mentions: a #b", "as a comment"),
    ],
)
def test_the_loader_checks_its_key_like_any_other(work, case, error):
    assert error in work.refusal(f"cases:\n  - {case}\n")
