"""Cutting single definitions out of the instructor's test files."""

import ast
import random

import pytest

from grader.kinds.unit_tests.model import read_events
from grader.kinds.unit_tests.outline import definition_at, outline, replace_spans

JAVA = [
    "@Test(expected = X.class) public void NAME() throws A, B {\n f(\"}\", '{'); /* } */ }",
    "// a comment {\n static final int[] NAME = {1, 2};",
    '@CsvSource({"a;", "b"})\n void NAME(int a) { new Object() { int b; }; }',
    "Runnable NAME = () -> { g(); };",
    "private List<Map<A, B>> NAME;",
    'static <T> T NAME() { return f("""\n } " """); }',
    "enum NAME { A { }, B; }",
]
PYTHON = [
    "    # about it\n    @mark(\n 1)\n    def NAME(self):\n        '''a\nb'''",
    "    NAME = [\n1]",
    "    async def NAME(self): ...",
    "    NAME: int = 2",
]


@pytest.mark.parametrize("seed", range(40))
def test_cutting_members_leaves_just_the_others_on_their_lines(seed):
    chance = random.Random(seed)
    for file, head, members, tail in (
        ("A.java", "package p; import q.*;\n@On(B.class) class A extends B {", JAVA, "}"),
        ("a.py", "import q\nclass A(\n  B):", PYTHON, ""),
    ):
        names = [f"name{number}" for number in range(chance.randint(1, 6))]
        text = "\n".join([head, *(chance.choice(members).replace("NAME", n) for n in names), tail])
        found = [each for each in outline(file, text) if len(each.path) == 2]
        assert [each.path for each in found] == [("A", name) for name in names]
        cut = chance.sample(found, chance.randint(0, len(found)))
        left = replace_spans(text, [(each.start, each.end, each.filler) for each in cut])
        assert left.count("\n") == text.count("\n")
        assert file != "a.py" or ast.parse(left)
        for each in found:
            line = text.count("\n", 0, text.index(each.path[1])) + 1
            assert definition_at(file, text, line) == each
            assert (each.path[1] in left.split("\n")[line - 1]) == (each not in cut)


def test_a_damaged_report_gives_only_its_whole_events():
    report = b'{"start": "a"}\n\xff\n{"end": 5}\n[\n' + b"[" * 100_000 + b'\n{"end": "a"}\n{"sta'
    assert [(each.start, each.end) for each in read_events(report)] == [("a", None), (None, "a")]
