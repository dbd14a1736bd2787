"""This module tests that a project which runs in its author's IDE also runs here."""

import subprocess

import pytest
from harness import need, zipped

pytestmark = pytest.mark.usefixtures("verdicts_only")


def python_reading(path):
    return f"import os\nfrom pathlib import Path\nprint(open({path}).read())"


def java_printing(expression, package="package app;"):
    return (
        f"{package} public class Main {{ public static void main(String[] a) throws Exception {{"
        f"System.out.println({expression}); }} }}"
    )


def resource(name):
    return java_printing(f'new String(Main.class.getResourceAsStream("{name}").readAllBytes())')


def c_including(name):
    return f"#include <stdio.h>\n#include {name}\nint main() {{ puts(WORD); }}"


WORD = '#pragma once\nstatic const char *WORD = "ok";'
SRC = {"README.md": "", "src/word.txt": "ok"}
BESIDE = {"notes.txt": "", "data/word.txt": "ok"}
CALC = {"src/calc.py": "word = 'ok'", "src/main.py": "from src.calc import word\nprint(word)"}
SCRIPTS = {
    "from the project's folder": SRC | {"src/main.py": python_reading("'src/word.txt'")},
    "with a dot": SRC | {"src/main.py": python_reading("'./src/word.txt'")},
    "joined": SRC | {"src/main.py": python_reading("os.path.join('src', 'word.txt')")},
    "formatted": SRC | {"src/main.py": python_reading("'src/%s.txt' % 'word'")},
    "with backslashes": SRC | {"src/main.py": python_reading(r"'src\\word.txt'")},
    "from the script's folder": SRC | {"src/main.py": python_reading("'word.txt'")},
    "beside other folders": SRC | {"docs/a.txt": "", "src/main.py": python_reading("'word.txt'")},
    "by its own path": SRC | {"src/main.py": python_reading("Path(__file__).parent / 'word.txt'")},
    "one folder up": BESIDE | {"src/main.py": python_reading("'../data/word.txt'")},
    "from a build folder": {"word.txt": "ok", "main.py": python_reading("'../word.txt'")},
    "in a build folder": {
        "cmake-build-debug/word.txt": "ok",
        "main.py": python_reading("'word.txt'"),
    },
    "imports that a platform flattened": {name[4:]: text for name, text in CALC.items()},
    "in other capitals": BESIDE | {"main.py": python_reading("'Data/Word.TXT'")},
    "a document beside src": {"word.md": "ok", "src/main.py": python_reading("'word.md'")},
    "a project in a folder": {
        "report.txt": "",
        "hw/data/word.txt": "ok",
        "hw/src/main.py": python_reading("'data/word.txt'"),
    },
    "a file that it writes": {
        "src/main.py": "open('src/o.txt', 'w').write('ok')\nprint(open('src/o.txt').read())"
    },
    "imports from src": CALC,
    "imports from src, beside tests": CALC | {"tests/test_calc.py": "import src.calc"},
    "imports from the top": {"calc.py": "w = 'ok'", "app/main.py": "import calc\nprint(calc.w)"},
    "imports through two folders": {
        "hw/src/app/calc.py": "word = 'ok'",
        "hw/src/app/main.py": "from src.app.calc import word\nprint(word)",
    },
    "a wrapper with the name of a library": {
        "statistics/__init__.py": "",
        "statistics/main.py": "import statistics\nprint('ok' * statistics.mean([1]))",
    },
    "a word that is also its wrapper": {
        "ok/main.py": "import os\nprint('ok' * (len(os.listdir()) == 1))"
    },
}
COMPILED = {
    "a header in other capitals": {"main.c": c_including('"word.h"'), "Word.h": WORD},
    "one header in two spellings": {
        "src/main.c": '#include "Word.h"\n' + c_including('"word.h"'),
        "include/Word.h": WORD,
    },
    "a header called as a standard one": {
        "main.c": '#include "String.h"\n#include "string.h"\nsize_t (*f)(const char *) = strlen;\n'
        + c_including("<stddef.h>"),
        "String.h": WORD,
    },
    "a header that is meant and not the standard one": {
        "main.c": c_including('"time.h"'),
        "Time.h": WORD,
    },
    "a standard header in capitals": {
        "main.c": "#include <Math.h>\n" + c_including("<word.h>"),
        "Word.h": WORD,
    },
    "a header that a platform renamed": {"main.c": c_including('"inc/word.h"'), "Word-1.h": WORD},
    "a Ruby file in other capitals": {"a.rb": "require_relative 'say'", "Say.rb": "puts 'ok'"},
    "a Rust file in other capitals": {
        "main.rs": "mod say;\nfn main() { say::it() }",
        "Say.rs": 'pub fn it() { println!("ok") }',
    },
    "beside a stale copy of a class": {
        "Main.java": java_printing("W.w", ""),
        "W.java": 'class W { static String w = "ok"; }',
        "First/W.java": 'class W { static String w = "stale"; }',
    },
    "beside the IDE's sample": {
        "Main.java": java_printing('"Hello world!"', ""),
        "Sum.java": java_printing('"ok"', "").replace("Main", "Sum"),
    },
    "a header with a backslash": {"main.c": c_including(r'"inc\word.h"'), "inc/word.h": WORD},
    "a header from the top": {"src/main.c": c_including('"inc/word.h"'), "inc/word.h": WORD},
    "a header in brackets": {"src/main.c": c_including("<word.h>"), "include/word.h": WORD},
    "a source in a Makefile in other capitals": {
        "Makefile": "a: main.c\n\tcc -o a main.c",
        "Main.c": c_including('"word.h"'),
        "Word.h": WORD,
    },
    "a module in other capitals": {"a.js": "require('./say')", "Say.js": "console.log('ok')"},
    "C++ named .C": {"main.C": '#include <iostream>\nint main() { std::cout << "ok\\n"; }'},
    "C named .C": {"MAIN.C": '#include <stdio.h>\nint main() { int new; puts("ok"); }'},
    "Maven": {
        "pom.xml": "",
        ".mvn/wrapper/MavenWrapperDownloader.java": java_printing(0, ""),
        "src/main/java/app/Main.java": resource("/word.txt"),
        "src/main/resources/word.txt": "ok",
        "src/test/java/app/MainTest.java": "import org.junit.Test;",
    },
    "Eclipse": {
        ".project": "",
        "src/module-info.java": "module hw { requires junit; }",
        "src/app/Main.java": resource("word.txt"),
        "src/app/word.txt": "ok",
    },
    "only the package": {"app/Main.java": resource("word.txt"), "app/word.txt": "ok"},
    "Java from the project's folder": SRC
    | {
        "src/Main.java": java_printing(
            'java.nio.file.Files.readString(java.nio.file.Path.of("src/word.txt"))', ""
        )
    },
    "beside an unfinished class": {
        ".project": "",
        "src/app/Main.java": java_printing("new lib.Word()"),
        "src/lib/Word.java": "package lib; public class Word {"
        'public String toString() { return "ok"; } }',
        "src/app/Other.java": "class Other {",
    },
}


@pytest.mark.parametrize("files", SCRIPTS.values(), ids=SCRIPTS)
def test_a_script_finds_its_files(on_each_runner, files):
    grade = on_each_runner.grade(files)
    assert (grade.cases[0].findings, grade.score) == ((), 1)


@pytest.mark.slow
@pytest.mark.parametrize("files", COMPILED.values(), ids=COMPILED)
def test_a_project_builds_and_finds_its_files(work, files):
    need("gcc", "g++", "make", "javac", "node", "ruby", "rustc")
    grade = work.grade(files)
    assert (grade.build_log, grade.cases[0].findings, grade.score) == ("", (), 1)


def test_only_a_misspelt_path_gets_a_note(work):
    assert work.grade(SCRIPTS["from the project's folder"]).notes == ()
    files = BESIDE | {"main.py": python_reading("'Data/Word.TXT'")}
    assert work.grade(work.write(files, "other")).notes == (
        "main.py names Data/Word.TXT, which was taken to mean data/word.txt.",
    )


@pytest.mark.parametrize("path", ["src/word.txt", "Word.txt", "../word.txt"])
def test_every_spelling_leads_to_the_cases_file_and_not_to_the_students_copy(work, path):
    files = {"src/main.py": python_reading(repr(path)), "src/word.txt": "stale"}
    suite = {"cases": [{"files": {"word.txt": "ok"}, "stdout": "ok"}]}
    assert work.grade(files, suite).score == 1


@pytest.mark.parametrize("own", [{}, {"Word.txt": "stale"}])
def test_a_cases_file_is_found_in_other_capitals(work, own):
    suite = {"cases": [{"files": {"word.txt": "ok"}, "stdout": "ok"}]}
    assert work.grade({"a.py": python_reading("'Word.txt'")} | own, suite).score == 1


def test_staff_are_told_of_a_program_that_reads_its_own_copy_of_a_cases_file(work):
    suite = {"cases": [{"files": {"word.txt": "ok"}, "stdout": "ok"}]}
    grade = work.grade({"a.py": python_reading("'data/word.txt'"), "data/word.txt": "no"}, suite)
    assert grade.check_by_hand == ("a.py names data/word.txt, but the cases supply word.txt.",)


def test_a_command_finds_its_file_in_other_capitals(work):
    suite = {"languages": {"python": {"run": "python3 solve.py"}}, "cases": [{"stdout": "ok"}]}
    assert work.grade({"Solve (1).py": "print('ok')"}, suite).score == 1


def test_a_file_that_no_ide_would_find_is_not_supplied(work):
    grade = work.grade(BESIDE | {"main.py": python_reading("'word.txt'")})
    assert grade.cases[0].verdict == "crashed"


def test_a_call_imports_from_src_and_a_crash_there_has_its_line(work):
    files = {
        "src/calc.py": "def half(n):\n    return 1 / n",
        "src/a.py": "from src.calc import half\ndef f(n):\n    return half(n)",
    }
    cases = [{"call": "f(2)", "returns": 0.5}, {"call": "f(0)", "returns": 0}]
    right, crashed = work.grade(files, {"cases": cases}).cases
    assert right.verdict == "passed"
    assert "at calc.py, line 2" in crashed.findings[0].message


@pytest.mark.slow
def test_a_jar_in_lib_is_a_library(work):
    need("javac")
    library = work.write(
        {"W.java": 'package w; public class W { public static String w = "ok"; }'}, "w"
    )
    subprocess.run(["javac", "-d", ".", "W.java"], cwd=library, check=True)
    jar = zipped({"w/W.class": (library / "w/W.class").read_bytes()})
    grade = work.grade(
        {"src/Main.java": java_printing("w.W.w", ""), "lib/w.jar": jar, "lib/bad.jar": "no"}
    )
    assert (grade.build_log, grade.notes, grade.score) == ("", (), 1)


@pytest.mark.slow
@pytest.mark.parametrize("comment", ["é", "Müller, Jörg, René and Zoë"])
def test_stray_bytes_in_a_comment_leave_utf8_text_alone(work, comment):
    need("gcc")
    code = '#include <stdio.h>\nint main() { puts("Grüße"); } // '.encode() + comment.encode(
        "latin-1"
    )
    assert work.case(code, "a.c", stdout="Grüße\n").verdict == "passed"


def test_windows_text_that_happens_to_be_valid_utf8_is_still_windows_text(work):
    code = "print('„Fuß“ für')".encode("cp1252")
    assert work.case(code, stdout="„Fuß“ für\n").verdict == "passed"


def test_asking_for_the_login_works_or_is_explained(work):
    result = work.case("import os\nos.getlogin()\nprint('ok')", stdout="ok")
    # The call succeeds where the tests were started from a login.
    assert result.verdict == "passed" or "the grader has no login" in result.findings[0].message
