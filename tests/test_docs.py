import re
import shlex

import pytest
from harness import ROOT, zipped

from grader.core.languages import built_in
from grader.core.languages.commands import PLACEHOLDERS
from grader.core.results import Verdict
from grader.judge.compare import MODES
from grader.suite import schema

PAGES = [ROOT / "README.md", ROOT / "reports/README.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES += sorted(ROOT.glob("cases/*/README.md"))
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)


@pytest.mark.parametrize("example", re.findall(r"```yaml\n(.*?)```", MANUAL, re.DOTALL))
def test_every_yaml_example_loads(work, example):
    work.write(dict.fromkeys(re.findall(r"[\w/]+\.(?:py|c|h|java)\b", example), ""), "hw")
    assert work.load(example if "cases:" in example else f"{example}cases: [stdout: a]").cases


def test_every_key_mode_language_and_verdict_is_documented():
    specs = (schema.SuiteSpec, schema.CaseSpec, schema.GroupSpec, schema.LanguageSpec)
    specs += (schema.LimitsSpec, schema.GenerateSpec, schema.MistakeSpec, schema.StepSpec)
    specs += (schema.CompareSpec, schema.InteractorSpec, schema.LateSpec)
    names = [key for spec in specs for key in spec.__struct_fields__]
    names += [*MODES, *built_in(), *Verdict, *(f"{{{name}}}" for name in PLACEHOLDERS)]
    assert [name for name in names if f"`{name}`" not in MANUAL] == []


def test_every_kind_of_finding_is_documented():
    source = "".join(path.read_text("utf-8") for path in ROOT.glob("grader/**/*.py"))
    kinds = set(re.findall(r'(?:Finding|Remark)\(\s*"(\w+)"', source))
    assert len(kinds) > 20 and [kind for kind in kinds if f"`{kind}`" not in MANUAL] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            assert f"# {anchor.replace('-', ' ')}\n" in target.read_text("utf-8").lower()


def test_the_week_goes_as_its_page_says(work):
    page = (ROOT / "docs/the-week.md").read_text("utf-8")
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
