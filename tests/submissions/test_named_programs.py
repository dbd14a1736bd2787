"""This module tests how `program` and `starter` find a program among a submission's files."""

import random

import pytest
from harness import need, zipped

from grader.grading.pipeline import stage_submission
from grader.submissions.single import one_submission


def says(word):
    return f"print({word!r})\n"


def c_says(word, top=""):
    return f'#include <stdio.h>\n{top}\nint main(void) {{ printf("%s\\n", {word}); }}\n'


def java_says(name, word):
    body = f"public static void main(String[] a) {{ System.out.println({word}); }}"
    return f"public class {name} {{ {body} }}\n"


def parts(*names, **keys):
    """A suite in which each program must print the first part of its name."""
    cases = [{"name": n, "program": n, "stdout": n.partition(".")[0]} for n in names]
    return {"cases": cases, **keys}


def verdicts(grade):
    return [case.verdict.value for case in grade.cases]


HELLO, CASH = says("hello"), says("cash")
TWO = parts("hello.py", "cash")


@pytest.mark.parametrize(
    ("files", "note"),
    [
        ({"hello.py": HELLO, "cash.py": CASH, "scratch.py": "oops("}, ""),
        ({"lab/a/hello.py": HELLO, "lab/b/cash.py": CASH}, ""),
        ({"hello/one.py": HELLO, "cash/x.py": "import y", "cash/y.py": CASH}, ""),
        ({"hello/hello.py": HELLO, "cash/hello.py": CASH}, ""),
        ({"cash/hello.py": HELLO, "cash/cash.py": CASH}, ""),
        ({"hello.py": HELLO, "cash.py": CASH, "old/cash.py": HELLO}, "and not old/cash.py"),
        ({"Hello.py": HELLO, "cash.py": CASH}, "Used Hello.py as hello.py"),
        ({"hello-1.py": HELLO, "cash (1).py": CASH}, "Used cash (1).py as cash"),
        ({"hello.py": HELLO, "Cash (2)/a.py": CASH}, "Used the folder Cash (2) as cash"),
        ({"hello.py": HELLO, "cash.zip": zipped({"a.py": CASH})}, "Unpacked cash.zip"),
        ({"all.zip": zipped({"x/hello.py": HELLO, "x/cash.py": CASH})}, "Unpacked all.zip"),
        (
            {
                "hello.py": "def word(): return 'cash'\nif __name__ == '__main__': print('hello')",
                "cash/a.py": "import hello; print(hello.word() + open('empty.txt').read())",
                "cash/empty.txt": "",
            },
            "",
        ),
    ],
)
def test_each_program_is_found(work, files, note):
    grade = work.grade(files, TWO)
    assert (verdicts(grade), grade.check_by_hand) == (["passed", "passed"], ())
    assert note in " ".join(grade.notes) and bool(note) == bool(grade.notes)


def test_lookup_holds_for_any_spelling_and_layout(work):
    rng, suite = random.Random(19), work.load(parts("part-1", "part-2.py", "Zed"))
    for number in range(25):
        paths = {}
        for name in rng.sample(suite.program_names, rng.randint(1, 3)):
            stem = rng.choice([str.upper, str.lower, str])(name.removesuffix(".py"))
            stem += rng.choice(["", "-3", " (2)"])
            paths[name] = rng.choice(["", "lab/", "a b/c/"]) + stem + rng.choice([".py", "/x.py"])
        source = work.write({path: says(name) for name, path in paths.items()}, f"s{number}")
        _, found = stage_submission(suite, one_submission(source), work.folder / f"c{number}")
        texts = {name: (each.folder / each.main).read_text() for name, each in found.items()}
        assert texts == {name: says(name) for name in paths}, paths


@pytest.mark.parametrize(
    ("more", "reason", "is_doubted"),
    [
        ({}, "a folder cash/, and the submission has hello.py and util.py", False),
        ({"money.py": CASH}, "has hello.py, money.py and util.py", True),
        ({"cash.py": "\n"}, "cash.py is empty", True),
        ({"cash.txt": CASH}, "cash.txt", True),
        ({"cash-1.py": CASH, "cash-2.py": HELLO}, "could be cash-1.py or cash-2.py", True),
    ],
)
def test_missing_or_ambiguous_program_loses_only_its_cases(work, more, reason, is_doubted):
    grade = work.grade({"hello.py": "import util\n" + HELLO, "util.py": "x = 1"} | more, TWO)
    assert verdicts(grade) == ["passed", "build_failed"]
    assert reason in grade.problem and bool(grade.check_by_hand) == is_doubted


def test_one_file_or_folder_gets_the_points_of_its_part(work):
    folder = work.write({"cash.py": CASH, "hello/any.py": HELLO}, "parts")
    assert verdicts(work.grade(folder / "cash.py", TWO)) == ["build_failed", "passed"]
    assert verdicts(work.grade(folder / "hello", TWO)) == ["passed", "build_failed"]


def test_only_program_may_have_another_name_but_not_another_language(work):
    suite = {"program": "hello.py", "cases": [{"stdout": "hello"}]}
    grade = work.grade(work.write({"ada.py": HELLO}, "a"), suite)
    assert (grade.score, grade.notes) == (1, ("No file is called hello.py, so ada.py was used.",))
    grade = work.grade(work.write({"hello.sh": "echo hello"}, "b"), suite)
    assert grade.score == 0 and "hello.sh might be it" in grade.check_by_hand[0]


def test_c_programs_share_helpers_and_ignore_each_other(work):
    need("gcc", "g++")
    files = {
        "a.c": c_says("word()", '#include "lib/words.h"'),
        "lib/words.h": "char *word(void);",
        "lib/all.c": 'char *word(void) { return "a"; }',
        "b.c": "int mian( {",
        "half_done.c": "void never(void) { oops",
        "c.c": c_says('"c"', 'char *other(void) { return "d"; }'),
        "c.h": "char *other(void);",
        "d/main.c": c_says("other()", '#include "../c.h"'),
        "e.cpp": c_says("E::word()", '#include "thing.hpp"'),
        "thing.hpp": "struct E { static const char *word(); };",
        "thing.cpp": '#include "thing.hpp"\nconst char *E::word() { return "e"; }',
        "f.py": says("f"),
    }
    grade = work.grade(files, parts("a.c", "b.c", "c", "d", "e", "f"))
    assert verdicts(grade) == ["passed", "build_failed", *["passed"] * 4]
    assert [(each.program, "half_done" in each.log) for each in grade.problems] == [("b.c", False)]
    assert grade.languages == {
        "a.c": "c",
        "b.c": "c",
        "c": "c",
        "d": "c",
        "e": "cpp",
        "f": "python",
    }


def test_java_programs_may_repeat_class_names(work):
    need("javac")
    files = {"Cash.java": "public class Cash { oops"}
    for name in ("a", "b"):
        files[f"{name}/Main.java"] = java_says("Main", "Word.TEXT")
        files[f"{name}/Word.java"] = f'class Word {{ static String TEXT = "{name}"; }}'
    grade = work.grade(files, parts("a", "b", "cash"))
    assert verdicts(grade) == ["passed", "passed", "build_failed"]
    assert "Cash.java, line 1" in grade.problem


def test_makefile_builds_each_programs_own_target(work):
    need("gcc", "make")
    files = {
        "Makefile": "all: b a c\nCFLAGS = -DWORD='\"$@\"'\nc: x.c\n\tcc $(CFLAGS) -o c x.c\n",
        "a.c": c_says("WORD"),
        "b.c": "oops",
        "x.c": c_says("WORD"),
        "d/Makefile": "run: m.c\n\tcc -DWORD='\"d\"' -o run m.c\n",
        "d/m.c": c_says("WORD"),
        "e/Makefile": "e: m.c\n\tcc -o e m.c ../shared/w.c\n",
        "e/m.c": c_says("w()", "char *w(void);"),
        "shared/w.c": 'char *w(void) { return "e"; }',
        "f.c": c_says('"f"'),
    }
    grade = work.grade(files, parts("a.c", "b", "c", "d", "e", "f"))
    assert verdicts(grade) == ["passed", "build_failed", *["passed"] * 4]


def test_each_library_gets_the_driver_that_uses_it(work):
    need("gcc")
    drivers = {f"test_{n}.c": c_says(f"{n}()", f"char *{n}(void);") for n in "ab"}
    work.write(drivers, "hw")
    files = {"a.c": 'char *a(void) { return "a"; }\nint main() {}', "b.c": "char *b(void) { oops }"}
    grade = work.grade(files, parts("a.c", "b.c", support=list(drivers)))
    assert verdicts(grade) == ["passed", "build_failed"] and "b.c, line 1" in grade.problem


def test_header_is_a_program_with_or_without_a_driver(work):
    need("g++")
    drivers = {f"test_{n}.cpp": c_says(f'same("{n}")', f'#include "{n}.hpp"') for n in "ab"}
    work.write(drivers, "hw")
    files = {"a.hpp": "template <class T> T same(T x) { return x; }", "c.hpp": "int x;"}
    grade = work.grade(files, parts("a.hpp", "b.hpp", "c.hpp", support=list(drivers)))
    assert verdicts(grade) == ["passed", "build_failed", "build_failed"]


def test_calls_go_to_their_own_program_and_need_no_entry_point(work):
    cases = [{"program": name, "call": "f()", "returns": name} for name in "ab"]
    files = {f"{name}.py": f"def f(): return {name!r}\nprint(f())" for name in "ab"}
    assert work.grade(files, {"cases": cases}).score == 2
    grade = work.grade(work.folder / "sample", {"cases": [{"call": "g()", "returns": 1}]})
    assert not grade.problems and "g" in grade.cases[0].findings[0].message


STARTER = {
    "main.py": "from pkg.stack import word\nprint(word() + open('data/end.txt').read())\n",
    "pkg/__init__.py": "",
    "pkg/stack.py": "def word():\n    return 'todo'\n",
    "data/end.txt": "k",
}
SOLVED = "def word():\n    return 'o'\n"
WITH_STARTER = {"starter": "start", "cases": [{"stdout": "ok"}]}


@pytest.mark.parametrize(
    "files",
    [
        {"pkg/stack.py": SOLVED},
        {"stack.py": SOLVED},
        {"lab/Stack-1.py": SOLVED, "notes.txt": ""},
        {"ada.py": SOLVED},
        STARTER | {"pkg/stack (1).py": SOLVED},
        {f"lab/{name}": text for name, text in (STARTER | {"pkg/stack.py": SOLVED}).items()},
        {"stack.py": SOLVED.replace("'o'", "''"), "end.txt": "ok"},
        {"mine.py": says("ok"), "main.py": STARTER["main.py"].replace("\n", "\r\n")},
        {"mine.sh": "echo ok", "main.py": says("ok")},
    ],
)
def test_starter_supplies_only_what_is_lacking(work, files):
    work.write(STARTER, "hw/start")
    assert verdicts(work.grade(files, WITH_STARTER)) == ["passed"]


def test_starter_alone_is_nothing_to_run(work):
    work.write({"main.py": says("ok")}, "hw/start")
    assert "nothing to run" in work.grade({"essay.txt": "hi"}, WITH_STARTER).problem


def test_own_definition_and_own_part_beat_the_starters(work):
    stub = "def f(): pass\ndef g(): pass\n"
    work.write({"lib.py": stub, "cash.py": says("todo"), "hello.py": says("todo")}, "hw/start")
    cases = [*TWO["cases"], {"call": "f()", "returns": 1}]
    files = {"lib.py": stub, "z.py": "def f(): return 1", "cash.sh": "echo cash", "hi.py": HELLO}
    grade = work.grade(files, {"starter": "start", "cases": cases})
    assert verdicts(grade) == ["wrong_output", "passed", "passed"]
    assert "hi.py" in grade.check_by_hand[0]


def test_starter_makefile_builds_the_authors_files(work):
    need("gcc", "make")
    starter = {
        "Makefile": "prog: prog.c lib.c\n\tcc -DO='\"o\"' -o prog prog.c lib.c\n",
        "prog.c": c_says("word()", "char *word(void);"),
        "lib.c": "char *word(void) { return 0; }",
    }
    work.write(starter, "hw/start")
    suite = WITH_STARTER | {"languages": ["c"]}
    helper = work.write({"lib-1.c": 'char *word(void) { return O "k"; }'}, "a")
    whole = work.write({"mine.c": c_says('"ok"')}, "b")
    for keys in ({}, {"program": "prog"}):
        grades = [work.grade(folder, suite | keys) for folder in (helper, whole)]
        assert [(each.language, each.score) for each in grades] == [("make", 1), ("c", 1)]


def test_suites_makefile_takes_a_lone_file_for_the_one_that_it_lacks(work):
    need("gcc", "make")
    makefile = "other:\n\tfalse\nprog: prog.c lib.c\n\tcc -o prog prog.c lib.c\n"
    work.write({"Makefile": makefile, "prog.c": c_says("word()", "char *word(void);")}, "hw")
    suite = {"program": "prog", "support": ["Makefile", "prog.c"], "cases": [{"stdout": "ok"}]}
    grade = work.grade({"ada.c": 'char *word(void) { return "ok"; }'}, suite)
    assert (grade.score, grade.notes) == (1, ("No file is called lib.c, so ada.c was used.",))


def test_starter_withholds_hidden_answers_and_the_reference(work):
    work.write({"start/2.out": "secret\n", "start/key.py": "", "start/in.txt": ""}, "hw")
    cases = [{"stdout": "in.txt main.py"}, {"hidden": True, "stdout_file": "start/2.out"}]
    suite = {"starter": "start", "reference": "start/key.py", "cases": cases}
    assert work.grade({"main.py": "import os; print(*sorted(os.listdir()))"}, suite).score == 1


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"program": "../a.c"}, "inside a submission"),
        ({"program": "part1/*.py"}, "pattern"),
        ({"starter": "."}, "holds the suite file"),
        ({"starter": "suite.yaml"}, "not a folder"),
    ],
)
def test_bad_keys_are_refused(work, keys, cause):
    assert cause in work.refusal({"cases": [{"stdout": "a"}], **keys})
