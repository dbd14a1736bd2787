"""This module tests cases that type lines in answer to a program's prompts."""

import re

import pytest
from harness import kinds, need, said, shown
from hypothesis import given
from hypothesis import strategies as st

from grader.core.languages import built_in
from grader.core.model import Comparison, Tolerance
from grader.core.results import Verdict
from grader.kinds.dialogue.matching import DialogueMatcher, Step, find_text

GREETING = [{"expect": "Name? "}, {"send": "Sam"}, {"expect": "Hello, Sam!"}]
GREETER = "print(f\"Hello, {input('Name? ')}!\")"
C = 'char s[99]; printf("Name? "); scanf("%s", s); printf("Hello, %s!\\n", s);'
UNFLUSHED = {
    "c": {"main.c": f"#include <stdio.h>\nint main() {{ {C} }}"},
    "make": {"main.c": f"#include <stdio.h>\nint main() {{ {C} }}", "Makefile": "main: main.c"},
    "cpp": {
        "main.cpp": '#include <iostream>\nint main() { std::string s; std::cout << "Name? ";'
        'std::cin >> s; std::cout << "Hello, " << s << "!\\n"; }'
    },
    "python": {"main.py": GREETER},
    "java": {
        "Hi.java": "public class Hi { public static void main(String[] a) {"
        'System.out.print("Name? "); String s = new java.util.Scanner(System.in).nextLine();'
        'System.out.println("Hello, " + s + "!"); } }'
    },
    "javascript": {
        "main.js": 'const io = require("readline").createInterface(process.stdin, process.stdout);'
        'io.question("Name? ", s => { console.log(`Hello, ${s}!`); io.close(); });'
    },
    "go": {
        "main.go": 'package main\nimport "fmt"\nfunc main() { var s string; fmt.Print("Name? ");'
        'fmt.Scan(&s); fmt.Printf("Hello, %s!\\n", s) }'
    },
    "rust": {
        "main.rs": 'fn main() { println!("Name? "); let mut s = String::new();'
        'std::io::stdin().read_line(&mut s).unwrap(); println!("Hello, {}!", s.trim()); }'
    },
    "ruby": {"main.rb": 'print "Name? "; puts "Hello, #{gets.chomp}!"'},
    "perl": {"main.pl": 'print "Name? "; chomp($s = <STDIN>); print "Hello, $s!\\n";'},
    "shell": {"main.sh": 'printf "Name? "; read s; echo "Hello, $s!"'},
}


@pytest.mark.slow
@pytest.mark.parametrize("language", built_in())
@pytest.mark.usefixtures("verdicts_only")
def test_every_language_shows_unflushed_prompts_and_is_seen_to_wait(work, language):
    need(*(tool.names[0] for tool in built_in()[language].tools.values()))
    stuck = [{"expect": "Name? "}, {"expect": "Take your time."}, {"send": "Sam"}]
    cases = [{"dialogue": GREETING}, {"dialogue": stuck, "limits": {"wall": "10min"}}]
    right, waiting = work.grade(UNFLUSHED[language], {"cases": cases}).cases
    assert right.verdict is Verdict.PASSED, shown(right)
    assert (waiting.verdict, kinds(waiting)) == (Verdict.WRONG_OUTPUT, ["waiting_for_input"])
    assert "At step 2" in said(waiting)


@pytest.mark.slow
def test_a_prompt_without_a_flush_on_each_runner(on_each_runner):
    need("gcc")
    grade = on_each_runner.grade(UNFLUSHED["c"], {"cases": [{"dialogue": GREETING}]})
    assert grade.passed == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "verdict", "words"),
    [
        ("input()", "wrong_output", 'At step 1, the program should print "Name? "'),
        ("while True: input('Name? ')", "wrong_output", 'it asks "Name?" again'),
        (
            "import sys\ninput('Name? ')\nwhile not sys.stdin.readline(): pass",
            "wrong_output",
            'At step 3, the program should print "Hello, Sam!", but it is waiting for input',
        ),
        ("import time; input('Name? '); time.sleep(60)", "timeout", "sat idle"),
    ],
    ids=["no prompt", "asks again", "spins at the end of the input", "sleeps"],
)
@pytest.mark.usefixtures("verdicts_only")
def test_each_runner_tells_waiting_for_input_from_sleeping(on_each_runner, code, verdict, words):
    case = on_each_runner.case(code, dialogue=GREETING, limits={"time": "500ms"})
    assert (case.verdict, words in said(case)) == (verdict, True), shown(case)
    assert "At this point the program should print" in shown(case)
    assert "EOFError" not in shown(case)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "verdict", "kind", "words"),
    [
        ("s = input(); print('Name? Hello, Sam!')", "wrong_output", "waiting_for_input", "step 1"),
        ("input('name? ')", "wrong_output", "letter_case", '"name?" where "Name?"'),
        ("input('Name? '); print('Hello, Pam!')", "wrong_output", "", "At step 3, you print"),
        ("input('Name? '); input()", "wrong_output", "waiting_for_input", "step 3"),
        ("print('Name? Hello, Sam!')", "wrong_output", "unread_input", 'read the line "Sam"'),
        ("input('Name? Hello, Sam!')", "wrong_output", "missing_text", "step 3"),
        (
            "import sys; sys.stderr.write('Name?'); input()",
            "wrong_output",
            "wrong_stream",
            "stderr",
        ),
        ("input('Name? '); 1 / 0", "crashed", "crash", "divided by zero"),
        (f"{GREETER}; exit(1)", "crashed", "crash", "exit status 1"),
        (f"{GREETER}; input()", "crashed", "end_of_input", "after the input ended"),
        ("input('Name? ')\nwhile True: pass", "timeout", "timeout", "computing time"),
        ("while True: print('x' * 999)", "output_limit", "output_limit", "printed more"),
    ],
)
def test_each_failure_is_explained(work, code, verdict, kind, words):
    case = work.case(code, dialogue=GREETING, limits={"time": "500ms", "output": "100KB"})
    assert case.verdict == verdict, shown(case)
    assert words in said(case), shown(case)
    assert not kind or kind in kinds(case)


@pytest.mark.slow
@pytest.mark.parametrize(
    "code",
    [
        f"import time; time.sleep(0.4); {GREETER}",
        "import time\nfor c in 'Name? ': print(c, end=''); time.sleep(0.05)\n"
        "print(f'Hello, {input()}!')",
        f"import sys; print('Welcome'); {GREETER}; print('Bye'); sys.stdin.read()",
        f"import threading; threading.Thread(target=lambda: {GREETER}).start()",
    ],
    ids=["slow to start", "letter by letter", "reads to the end", "in a thread"],
)
def test_timing_and_further_text_do_not_matter(on_each_runner, code):
    assert on_each_runner.case(code, dialogue=GREETING).verdict is Verdict.PASSED


def test_a_long_dialogue_with_patterns_and_unicode(work):
    steps = [{"send": f"é{n}", "expect_regex": f"^É{n}$"} for n in range(300)]
    code = "import sys\nfor line in sys.stdin: print(line.upper(), end='')"
    assert work.case(code, dialogue=steps).verdict is Verdict.PASSED


@pytest.mark.slow
def test_a_c_loop_sees_the_end_of_the_input_every_time(work):
    need("gcc")
    code = '#include <stdio.h>\nint main() { puts("a");'
    code += "for (int i = 0; i < 999; i++) { getchar(); clearerr(stdin); } }"
    assert work.case(code, "main.c", dialogue=[{"expect": "a"}]).verdict is Verdict.PASSED


def test_stdout_is_judged_too_and_holds_nothing_typed(work):
    keys = {"dialogue": GREETING, "stdout": "Name? Hello, Sam!"}
    assert work.case(GREETER, **keys).verdict is Verdict.PASSED
    assert kinds(work.case(f"{GREETER}; print('debug')", **keys)) == ["extra_text"]


@pytest.mark.slow
def test_every_report_shows_the_conversation_but_not_a_hidden_one(work, junit_schema):
    secret = [{"expect": "Name?"}, {"send": "SECRET-IN"}, {"expect": "SECRET-OUT"}]
    visible = [{"expect": "Name?"}, {"send": "<i>Sam"}, {"expect": "Goodbye"}]
    suite = {"cases": [{"dialogue": visible}, {"dialogue": secret, "hidden": True}]}
    work.grade_class({"sample.py": GREETER}, suite)
    page, junit = work.read("out/students/sample.html"), work.read("out/junit.xml")
    assert "Name? <kbd>&lt;i&gt;Sam</kbd>" in page
    assert re.search(r"At this point the program should .* \(step 3\)", page)
    assert "SECRET" not in page
    assert "SECRET-IN" in work.read("out/staff/sample.html")
    assert "Name? «&lt;i&gt;Sam»" in junit
    assert junit_schema.is_valid(junit)
    evidence = work.submissions()["sample"]["cases"][0]["evidence"]
    assert evidence["step"] == 3
    assert [turn["kind"] for turn in evidence["conversation"]] == ["printed", "typed", "printed"]


@pytest.mark.parametrize(
    ("expected", "output", "options", "is_found"),
    [
        ("5", "15 -5 5.5 2.5 51", {}, False),
        ("5", "from 1-5.", {}, True),
        ("valid", "invalid", {}, False),
        ("guess", "3guesses", {}, True),
        ("名前", "お名前", {}, True),
        ("Name? ", "Name?", {}, True),
        ("Name? ", "Name?", {"mode": "exact"}, False),
        ("a b", "a  b", {}, False),
        ("a b", "a \t b", {"mode": "words"}, True),
        ("a b", "a\nb", {"mode": "words"}, False),
        ("a b", "a\nb", {"mode": "tokens"}, True),
        ("a\nb\n", "a \r\nb\r\n", {}, True),
        ("a\n", "ab\n", {}, False),
        ("YES", "yes", {"ignore_case": True}, True),
        ("(a+)", "aa", {}, False),
        ("is 2.5", "is 2.50", {"mode": "numbers"}, True),
        ("is 100", "is 109 is 101.", {"tolerance": Tolerance(absolute=1)}, True),
        ("100", "1100 -100", {"tolerance": Tolerance(absolute=1)}, False),
    ],
)
def test_what_counts_as_the_expected_text(expected, output, options, is_found):
    assert (find_text(expected, output, Comparison(**options)) is not None) is is_found


WORDS = st.text("abé?: ", min_size=1, max_size=6).filter(str.strip)


@given(st.lists(st.tuples(WORDS, WORDS), max_size=5), st.sampled_from(["lines", "exact", "words"]))
def test_each_line_is_typed_after_its_prompt_however_the_bytes_arrive(turns, mode):
    steps = [step for one, two in turns for step in (Step("expect", one), Step("send", two))]
    matcher, output = DialogueMatcher(steps, Comparison(mode)), b""
    for prompt, answer in turns:
        line = matcher.next_line(output)
        assert line is None
        for byte in f"~{prompt}".encode():
            output += bytes([byte])
            if line := matcher.next_line(output):
                break
        assert line == f"{answer}\n".encode()
    assert matcher.next_line(output) == b""


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("dialogue: []", "no steps"),
        ("dialogue: [expects: a]", 'Did you mean "expect"'),
        ("dialogue: [expect: '']", "has no text"),
        ("dialogue: [{}]", "step is empty"),
        ("dialogue: [expect_regex: '(']", "regular expression"),
        ('dialogue: [send: "\\x04"]', "control character"),
        (f"dialogue: [send: {'x' * 1001}]", "1,000 bytes"),
        ("dialogue: [{expect: a, b}]", "comma"),
        ("dialogue:\n    - expect: Case #1", "as a comment"),
        ("dialogue: [send: a]\n    stdin: b", "cannot have stdin"),
        ("dialogue: [send: a]\n    call: f()", "both dialogue and call"),
    ],
)
def test_a_faulty_dialogue_is_refused(work, keys, words):
    assert words in work.refusal(f"cases:\n  - {keys}\n")
