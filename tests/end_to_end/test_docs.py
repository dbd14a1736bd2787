"""This module tests that the manual is complete, its links resolve and its examples work."""

import json
import re
import shlex
from argparse import _SubParsersAction

import pytest
from harness import ROOT, need, zipped

from grader.cli.arguments import parser
from grader.core.findings import FindingKind
from grader.core.languages import built_in
from grader.core.languages.commands import PLACEHOLDERS
from grader.core.results import Verdict
from grader.judge.compare import MODES
from grader.kinds.registry import KINDS

PAGES = [ROOT / "README.md", ROOT / "reports/README.md", ROOT / "benchmarks/README.md"]
PAGES += sorted([*ROOT.glob("docs/**/*.md"), *ROOT.glob("cases/*/README.md")])
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)

SCHEMA = json.loads((ROOT / "docs/suite.schema.json").read_text("utf-8"))
SCHEMA_OBJECTS = {"suite": SCHEMA, **SCHEMA["definitions"]}
# For each object of the schema, the headings in suite-file.md under which its keys have rows.
KEY_HEADINGS = {
    "suite": ["Suite", "Inherited keys"],
    "group": ["Groups", "Inherited keys"],
    "case": ["Cases", "Inherited keys"],
    "input": ["Cases"],
    "file": ["File contents"],
    "step": ["Dialogue steps"],
    "source": ["Source rules"],
    "rule": ["Source rules"],
    "generate": ["Generators"],
    "compare": ["Comparison"],
    "tolerance": ["Comparison"],
    "checker": ["Checkers and interactors"],
    "interactor": ["Checkers and interactors"],
    "limits": ["Limits"],
    "language": ["Languages"],
    "packages": ["Packages"],
    "mistake": ["Mistakes"],
    "late": ["Lateness"],
}

GUESSER = """
low, high = 1, 100
while (reply := input(f"{(guess := (low + high) // 2)}\\n")) != "correct":
    low, high = (guess + 1, high) if reply == "higher" else (low, guess - 1)
"""
SORTER = "import sys; print(*sorted(open(sys.argv[1]).read().split()), file=open(sys.argv[2], 'w'))"
FUNCTIONS = "def area(a, b): return a * b\ndef greet(name): print(f'Hello, {name}!')"
SHAPES = "class Shapes { static int square(int n) { return n * n; } }"


def read_page(path):
    return (ROOT / "docs" / path).read_text("utf-8")


def section(path, heading):
    """Return the text from this heading of a page to the next heading."""
    return re.search(rf"(?ms)^#+ {heading}\n(.*?)(?=^##|\Z)", read_page(path))[1]


def row_names(text):
    """Return the names that have a table row of their own: they fill its first cell."""
    return set(re.findall(r"(?m)^\| `(\w+)`(?: \(default\))? \|", text))


def yaml_examples(text):
    return re.findall(r"```yaml\n(.*?)```", text, re.DOTALL)


def example_files(text):
    """Return the code blocks that follow a file name and a colon, by that name."""
    return dict(re.findall(r"`(\w+\.\w+)`:\n\n```\w+\n(.*?)```", text, re.DOTALL))


def anchors(page):
    prose = re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))
    headings = re.findall(r"(?m)^#+ (.*)", prose.lower())
    return {re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings}


RECIPES = yaml_examples(read_page("instructors/recipes.md"))  # test_init.py grades with these.


@pytest.mark.parametrize("example", [each for each in yaml_examples(MANUAL) if each not in RECIPES])
def test_every_yaml_example_loads(work, example):
    work.write({"tests/test_a.py": "def test_many(): ..."}, "hw")
    work.write(dict.fromkeys(re.findall(r"[\w/]+\.(?:py|c|h|java)\b", example), ""), "hw")
    work.write({"lib/a.jar": zipped({"A.class": ""})}, "hw")
    assert work.load(example if "cases:" in example else f"{example}cases: [stdout: a]").cases


@pytest.mark.slow
@pytest.mark.parametrize(
    ("heading", "number", "file", "solution"),
    [
        ("Dialogues", 0, "a.py", "print('Hi,', input('Name: '))"),
        ("Functions", 0, "a.py", FUNCTIONS),
        ("Other languages", 0, "Shapes.java", SHAPES),
        ("Files", 0, "a.py", SORTER),
        ("Checkers", 0, "a.py", "print(3, 4)"),
        ("Interactors", 0, "a.py", GUESSER),
    ],
    ids=["dialogue", "call", "driver", "files", "checker", "interactor"],
)
def test_the_example_of_each_kind_is_complete(work, heading, number, file, solution):
    if file.endswith(".java"):
        need("javac")
    text = section("instructors/kinds-of-case.md", heading)
    work.write({"suite.yaml": yaml_examples(text)[number], **example_files(text)}, "hw")
    work.write({file: solution, "wrong.py": "print('nonsense')"})
    assert work.cli("check", "hw", file).returncode == 0
    assert work.cli("check", "hw", "wrong.py").returncode == 1


@pytest.mark.slow
def test_the_generator_example_verifies(work):
    text = section("instructors/improving-a-suite.md", "Generate inputs")
    work.cli("init", "hw")
    work.write({"suite.yaml": yaml_examples(text)[0], **example_files(text)}, "hw")
    assert work.cli("verify", "hw").returncode == 0


@pytest.mark.parametrize("name", SCHEMA_OBJECTS)
def test_every_suite_key_has_its_own_row(name):
    text = "".join(section("reference/suite-file.md", each) for each in KEY_HEADINGS[name])
    assert set(SCHEMA_OBJECTS[name]["properties"]) - row_names(text) == set()


def test_every_mode_and_verdict_has_its_own_row():
    assert set(MODES) - row_names(section("reference/suite-file.md", "Comparison")) == set()
    assert set(Verdict) - row_names(section("students/checking.md", "Verdicts")) == set()


def test_every_language_and_placeholder_is_documented():
    page = read_page("reference/languages.md")
    names = [*built_in(), *(f"{{{name}}}" for name in PLACEHOLDERS)]
    assert [name for name in names if f"`{name}`" not in page] == []


def test_every_command_and_option_is_documented():
    root = parser()
    (commands,) = (each.choices for each in root._actions if isinstance(each, _SubParsersAction))
    actions = [action for each in (root, *commands.values()) for action in each._actions]
    names = {action.option_strings[-1] for action in actions if action.option_strings}
    names |= {f"grader {command}" for command in commands}
    page = read_page("reference/commands.md")
    assert [name for name in sorted(names) if not re.search(f"`{name}[ `]", page)] == []


def test_every_kind_of_finding_is_documented():
    kinds = {*FindingKind, *(each for kind in KINDS.values() for each in kind.finding_kinds)}
    page = read_page("reference/findings.md")
    assert [kind for kind in kinds if f"`{kind}`" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            assert anchor in anchors(target)


def test_the_readme_links_to_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    paths = [page.relative_to(ROOT).as_posix() for page in ROOT.glob("docs/**/*.md")]
    assert [path for path in paths if f"({path})" not in readme] == []


def test_grading_a_class_goes_as_its_page_says(work):
    page = (ROOT / "docs/instructors/grading.md").read_text("utf-8")
    export = "Student,ID,Section,Homework 1 (5)\nPoints Possible,,,8\nA,4812,,{}\nB,4907,,{}\n"
    download = zipped({"a_4812_1_main.sh": "echo 1", "b_4907_2_main.sh": "echo 2"})
    appeals = re.findall(r"```csv\n(.*?)```", page, re.DOTALL)[0]
    work.write({"submissions.zip": download, "export.csv": export.format("", "")})
    work.write({"appeals.csv": appeals})
    steps = (("1", (8, 0)), ("2", (0, 8)), ("2", (2, 6)))
    for command, (expected, grades) in zip(
        re.findall(r"(?m)^grader (.*)", page), steps, strict=True
    ):
        work.write({"hw1/suite.yaml": f"cases: [{{stdout: {expected}, points: 4}}]"})
        assert work.cli(*shlex.split(command)).returncode == 0
        assert work.read("reports/hw1/gradebook.csv") == export.format(*grades)


@pytest.mark.slow
def test_the_tutorial_leads_to_a_graded_class(work):
    """Its commands are run, and its files written, as they stand on the page."""
    page = (ROOT / "docs/instructors/tutorial.md").read_text("utf-8")
    outputs = []
    for before, kind, block in re.findall(r"([^\n]*)\n\n```(\w*)\n(.*?)```", page, re.DOTALL):
        if kind == "sh":
            for line in block.splitlines():
                program, *arguments = shlex.split(line, comments=True)
                if program == "grader":
                    outputs.append(work.cli(*arguments).stdout)
        elif kind:
            work.write({re.findall(r"`(\S+/\S+)`", before)[-1]: block})
        else:
            assert block in outputs[-1]
    assert sorted(each["score"] for each in work.submissions("reports/leap").values()) == [3, 5]
