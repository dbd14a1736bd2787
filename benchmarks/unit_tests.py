"""This benchmark times 30 unit tests on a class against a shell loop. See benchmarks/README.md."""

import os
import re
import shlex
import sys
import tempfile
from argparse import ArgumentParser
from functools import partial
from pathlib import Path

import contenders
from contenders import Outcome, for_each_student, measure
from speed import print_row, time_in_turns
from workload import Workload

from grader.core.languages import built_in
from grader.grading.build.toolchains import Toolchains
from grader.kinds.unit_tests.junit_driver import SYSTEM_JARS, VERSIONS

TESTS, TARGET = 30, 1.3
# A wrong program fails the tests whose number is a multiple of three.
PYTHON = "def twice(n):  # {who}\n    return 2 * n + {wrong} * (n % 3 == 0)\n"
JAVA = """public class Calc {{ // {who}
    static int twice(int n) {{ return 2 * n + (n % 3 == 0 ? {wrong} : 0); }}
}}
"""
JUNIT = {
    4: ("org.junit.Test", "org.junit.Assert", "org.junit.runner.JUnitCore CalcTest"),
    5: (
        "org.junit.jupiter.api.Test",
        "org.junit.jupiter.api.Assertions",
        "org.junit.platform.console.ConsoleLauncher -c CalcTest --disable-ansi-colors",
    ),
}


def pytest_class() -> tuple[dict[str, str], str]:
    """Return the suite's files for pytest, and the loop's command."""
    tests = "".join(f"def test_{n}():\n    assert twice({n}) == {2 * n}\n" for n in range(TESTS))
    python = Toolchains().resolve(built_in()["python"], ("python3",))[0]
    command = f"{shlex.quote(python)} -m pytest -q -p no:cacheprovider test_calc.py"
    return {"test_calc.py": f"from calc import twice\n{tests}"}, command


def junit_class(version: int) -> tuple[dict[str, str], str]:
    """Return the suite's files for JUnit, and the loop's commands, with the grader's JVM flags."""
    annotation, assertions, runner = JUNIT[version]
    tests = "".join(
        f"@Test public void test{n}() {{ assertEquals({2 * n}, Calc.twice({n})); }}\n"
        for n in range(TESTS)
    )
    head = f"import {annotation}; import static {assertions}.*;\npublic class CalcTest {{\n"
    console = ("junit-platform-console", "junit-platform-reporting", "picocli") * (version == 5)
    jars = [SYSTEM_JARS / f"{name}.jar" for name in (*VERSIONS[version].jars, *console)]
    path = os.pathsep.join([*map(str, jars), "."])
    quick = " ".join(word for word in built_in()["java"].build if word.startswith("-J"))
    command = f"javac {quick} -proc:none -cp {path} Calc.java CalcTest.java && "
    command += f"java -XX:+UseSerialGC -XX:-UsePerfData -cp {path} {runner}"
    return {"CalcTest.java": f"{head}{tests}}}\n"}, command


def write(folder: Path, tests: dict[str, str], size: int, hidden: bool, advice: bool) -> Workload:
    """Write a suite and a class, of which a third is wrong."""
    (name,) = tests
    language, file, program = (
        ("python", "calc.py", PYTHON) if name.endswith(".py") else ("java", "Calc.java", JAVA)
    )
    names = [f"student{number}" for number in range(size)]
    entries = f"- tests: {name}\n" + f"- {{tests: {name}, select: '*2?', hidden: true}}\n" * hidden
    files = {
        f"suite/{name}": tests[name],
        "suite/suite.yaml": f"reference: solution\nadvice: {advice}\ncases:\n{entries}",
    }
    files[f"suite/solution/{file}"] = program.format(who="staff", wrong=0)
    for number, who in enumerate(names):
        files[f"class/{who}/{file}"] = program.format(who=who, wrong=int(number % 3 == 2))
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    right = {who for number, who in enumerate(names) if number % 3 != 2}
    return Workload(
        suite=folder / "suite", students=folder / "class", language=language, right=frozenset(right)
    )


def loop(command: str, workload: Workload, folder: Path) -> Outcome:
    """Run the framework once for each submission. It says only who passes everything."""
    suite = shlex.quote(str(workload.suite))
    script = f'cp {suite}/*[Tt]est* . && {command} > output 2>&1 && echo "passed $1"; exit 0'
    seconds, output = for_each_student(workload, folder, script)
    everything = frozenset(map(str, range(TESTS)))
    return Outcome(seconds, dict.fromkeys(re.findall(r"(?m)^passed (\w+)$", output), everything))


def seconds_of(contender: contenders.Contender, workload: Workload) -> float:
    """Time a contender, and exit unless just the right programs passed every test."""
    outcome = measure(contender, workload)
    if {who for who, cases in outcome.passed.items() if len(cases) == TESTS} != workload.right:
        sys.exit(f"{contender} misjudges the class.")
    return outcome.seconds


def main() -> None:
    """Print a row for each framework, with all tests visible and with a third hidden."""
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--size", type=int, default=40)
    parser.add_argument("--no-advice", dest="advice", action="store_false")
    options = parser.parse_args()
    frameworks = {"pytest": pytest_class(), "JUnit 4": junit_class(4), "JUnit 5": junit_class(5)}
    print("| | Against | Ratio | Target |\n| --- | --- | --- | --- |")
    for title, (tests, command) in frameworks.items():
        with tempfile.TemporaryDirectory() as name:
            visible, mixed = (
                write(Path(name, str(hidden)), tests, options.size, hidden, options.advice)
                for hidden in (False, True)
            )
            base, ours, with_hidden = time_in_turns(
                options.rounds,
                partial(seconds_of, partial(loop, command), visible),
                partial(seconds_of, contenders.grader, visible),
                partial(seconds_of, contenders.grader, mixed),
            )
        print_row(f"{title}, {options.size}", "Loop", ours, base, TARGET)
        print_row("The same, a third of the tests hidden", "Loop", with_hidden, base, TARGET)


if __name__ == "__main__":
    main()
