"""One assignment with a little of everything, for the tests of the ways to hand it out."""

from harness import ROOT, unavailable

RIGHT = "print(abs(int(input())))  # REFERENCE-SOURCE\n"
NO_SIGN = "print(int(input()))  # MISTAKE-SOURCE\n"
NO_SIGN_IN_SHELL = "read n; echo $n\n"
RIGHT_IN_JAVA_25 = """
record Number(int value) {}
void main() { IO.println(Math.abs(new Number(Integer.parseInt(IO.readln())).value())); }
"""
HINT = "What about numbers below zero?"
SECRETS = ("REFERENCE-SOURCE", "MISTAKE-SOURCE", "GENERATOR-SOURCE", "987654", "unseen")
SUITE = f"""\
name: Absolute value
reference: solution.py
mistakes: [{{program: no_sign.py, hint: '{HINT}'}}]
groups:
  basics: {{}}
  more: {{needs: [basics]}}
cases:
  - {{name: positive, group: basics, stdin: 7}}
  - {{name: negative, group: basics, stdin: -7, points: 2}}
  - {{name: random, group: more, generate: {{program: numbers.sh, count: 2}}}}
  - {{name: judged, stdin: 3, compare: {{checker: check.sh}}}}
  - {{name: unseen, stdin: -987654, hidden: true, points: 4}}
"""
FILES = {
    "suite.yaml": SUITE,
    "README.md": "Print the absolute value.\n",
    "solution.py": RIGHT,
    "no_sign.py": NO_SIGN,
    "numbers.sh": "echo $(($1 % 1000))  # GENERATOR-SOURCE\n",
    "check.sh": 'read word; [ "$word" = "$(cat "$2")" ] && exit 42; exit 43\n',
}


def java_25():
    """Return the folder of the Java that this assignment's author uses."""
    if not (folder := ROOT / ".venv/java25/bin").is_dir():
        unavailable("Java 25 is not in .venv/java25, where .ci/run puts it")
    return folder


def verdicts(submission):
    return {case["name"]: case["verdict"] for case in submission["cases"]}
