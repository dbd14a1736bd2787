"""This module tests every built-in language, with its real toolchain."""

import codecs

import pytest
from harness import need

from grader.core.languages import built_in

pytestmark = pytest.mark.slow

GREETING = {"cases": [{"stdin": "Grüße, 世界", "stdout": "Grüße, 世界"}]}
C_OK = '#include <stdio.h>\nint main() { puts("ok"); }'
JAVA_OK = 'public static void main(String[] a) { System.out.println("ok"); }'
SEVERAL_FILES = {
    "c": {
        "src/app.c": '#include <stdio.h>\n#include "word.h"\nint main() { puts(word()); }',
        "src/word.c": 'const char *word(void) { return "ok"; } /* int main() { */',
        "include/word.h": "const char *word(void);",
    },
    "cpp": {
        "app.cpp": "#include <iostream>\nconst char *word();\nint main() { std::cout << word(); }",
        "word.cc": 'const char *word() { return "ok"; }',
    },
    "go": {
        "app.go": 'package main\nimport "fmt"\nfunc main() { fmt.Println(word()) }',
        "word.go": 'package main\nfunc word() string { return "ok" }',
    },
    "java": {
        "src/hw/App.java": "package hw; import hw.text.Word; public class App { public static "
        "void main(String[] a) { System.out.println(Word.OK); } }",
        "src/hw/text/Word.java": "package hw.text; "
        'public class Word { public static String OK = "ok"; }',
    },
    "javascript": {"z.js": 'console.log(require("./word"))', "word.js": 'module.exports = "ok"'},
    "make": {
        "Makefile": "hw: a.o\n\t$(CC) -o hw a.o\n",
        "a.c": C_OK,
        "unused.c": "int main() { return 1; }",
        "a.o": b"\x7fELF from another machine",
    },
    "perl": {"z.pl": "use Word; print Word::ok();", "Word.pm": "package Word; sub ok { 'ok' } 1;"},
    "python": {"z.py": "import word\nprint(word.OK)", "word.py": "OK = str('ok')"},
    "ruby": {"z.rb": "require_relative 'word'\nputs OK", "word.rb": "OK = 'ok'"},
    "rust": {
        "src/z.rs": 'mod word;\nfn main() { println!("{}", word::OK); }',
        "src/word.rs": 'pub const OK: &str = "ok";',
    },
    "shell": {"z.sh": ". ./word.sh; echo $word", "word.sh": "word=ok"},
}


@pytest.fixture(params=built_in())
def language(request):
    language = built_in()[request.param]
    need(language.build[0], *(["cc"] if language.name in ("make", "rust") else []))
    return language


def failures(grade):
    return [grade.problem + grade.build_log, *(c for c in grade.cases if c.verdict != "passed")]


def test_a_small_program_passes_in_little_memory(on_each_runner, language):
    grade = on_each_runner.grade(language.echo, GREETING | {"limits": {"memory": "32MB"}})
    assert (grade.language, failures(grade)) == (language.name, [""])


def test_source_as_windows_saves_it_under_an_awkward_name(work, language):
    rename = str if language.project_files else "-my résumé (1) {}".format
    files = {
        rename(name): codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode()
        for name, text in language.echo.items()
    }
    assert failures(work.grade(files, GREETING)) == [""]


def test_several_files(on_each_runner, language):
    grade = on_each_runner.grade(SEVERAL_FILES[language.name])
    assert (grade.language, failures(grade)) == (language.name, [""])


def test_a_syntax_error_fails_the_build_and_names_no_scratch_folder(on_each_runner, language):
    grade = on_each_runner.grade({name: f"{text}\n)(\n" for name, text in language.echo.items()})
    assert grade.cases[0].verdict == "build_failed"
    assert grade.build_log
    assert "/grader-" not in grade.build_log


def test_programs_run_in_utf8_whatever_the_hosts_locale(work):
    need("javac", "ruby")
    java = "class A { public static void main(String[] a) { System.out.println(a[0] + "
    java += '"é".length() + new java.util.Scanner(System.in).next().length()); } }'
    files = {
        "é.py": "import sys; print(sys.argv[1], len('é'), len(input()), sep='')",
        "A.java": java,
        "b.rb": "puts \"#{ARGV[0]}#{'é'.size}#{STDIN.gets.chomp.size}\"",
    }
    ascii_host = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    work.grade_class(
        files, {"cases": [{"args": ["ü"], "stdin": "世界", "stdout": "ü12"}]}, env=ascii_host
    )
    assert work.scores() == {"A": 1, "b": 1, "é": 1}


def test_c_builds_unoptimised_with_libm_and_despite_warnings(work):
    need("gcc")
    code = """#include <math.h>
        #ifdef __OPTIMIZE__
        #error
        #endif
        main(int n) { int unused; if (cos(n) < 2) puts("ok"); return 0; }"""
    assert failures(work.grade({"a.c": code})) == [""]


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("App.java", f"package hw; public class App {{ {JAVA_OK} }}"),
        ("hw2.java", f"class Helper {{}} class Sum {{ {JAVA_OK} }}"),
        ("Outer.java", f"public class Outer {{ static class Inner {{ {JAVA_OK} }} }}"),
        ("Sum.java", f"// public class Old {{\npublic final class Sum {{ {JAVA_OK} }}"),
    ],
)
def test_java_with_any_class_or_package(work, name, code):
    need("javac")
    assert failures(work.grade({name: code})) == [""]


def test_a_renamed_java_file_is_restored_with_a_note(work):
    need("javac")
    grade = work.grade({"Sum-1.java": f"public class Sum {{ {JAVA_OK} }}"})
    assert (grade.score, grade.notes) == (1, ("Renamed Sum-1.java to Sum.java.",))


def test_go_with_a_module_file_and_a_name_like_a_test(work):
    need("go")
    files = {"sample_test.go": built_in()["go"].echo["echo.go"], "go.mod": "module a\ngo 1.18.1\n"}
    assert failures(work.grade(files, GREETING)) == [""]


def test_javascript_beside_a_config_file(work):
    need("node")
    files = {"index.js": 'console.log("ok")', "eslint.config.js": "module.exports = [];"}
    assert failures(work.grade(files)) == [""]


def test_a_java_program_gets_one_try(work):
    need("javac")
    code = """public class Main { public static void main(String[] a) throws Exception {
        System.out.println(new java.io.File(a[0]).createNewFile() ? "wrong" : "ok"); } }"""
    suite = {"cases": [{"args": [str(work.folder / "tried")], "stdout": "ok"}]}
    work.grade_class({"sample/Main.java": code}, suite, "--no-isolation")
    assert work.scores() == {"sample": 0}


@pytest.mark.slow
@pytest.mark.parametrize("jobs", ["-j1", "-j2"])
def test_no_kind_of_failure_gives_a_java_program_a_second_try(work, jobs):
    need("javac")
    code = """public class Main { public static void main(String[] a) throws Exception {
        if (new java.io.File(a[0]).createNewFile()) switch (a[1]) {
            case "crash": throw new Error();
            case "memory": System.out.println(new long[1 << 28].length);
            case "loop": while (true) {}
            default: System.out.println("wrong"); return;
        }
        System.out.println("ok"); } }"""
    talk = {"dialogue": [{"expect": "ok"}]}
    ways = {way: {"stdout": "ok"} for way in ("wrong", "crash", "memory", "loop")} | {"talk": talk}
    cases = [{"args": [str(work.folder / way), way], **keys} for way, keys in ways.items()]
    work.grade_class({"sample/Main.java": code}, {"cases": cases}, "--no-isolation", jobs)
    verdicts = [case["verdict"] for case in work.submissions()["sample"]["cases"]]
    assert verdicts == ["wrong_output", "crashed", "memory_limit", "timeout", "wrong_output"]
