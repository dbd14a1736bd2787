"""This benchmark times the grader against other ways to grade. See benchmarks/README.md."""

import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

import contenders
import peers
from contenders import GRADER, JOBS, Contender, Outcome, measure, timed
from platformdirs import user_cache_path
from workload import ROOT, Workload, write_class, write_suite


class Row(NamedTuple):
    """A `Row` describes one class that is timed against the shell loop."""

    language: str
    size: int
    rounds: int
    target: float | None = None
    mixed_headers: bool = False
    advice: bool = True


CLASSES = {
    "C, 40": Row("c", 40, rounds=15, target=0.7),
    "C, 40, no advice": Row("c", 40, rounds=15, advice=False),
    "C, 200": Row("c", 200, rounds=3),
    "C++, 20": Row("cpp", 20, rounds=5, target=0.75),
    "C++, 20, no advice": Row("cpp", 20, rounds=5, advice=False),
    "C++, 20, mixed headers": Row("cpp", 20, rounds=3, mixed_headers=True),
    "Java, 10": Row("java", 10, rounds=3, target=0.8),
    "Python, 20": Row("python", 20, rounds=9, target=0.4),
    "Python, 100": Row("python", 100, rounds=3),
}
_FIRST_RELEASE = "fd14821"
_RULES = (
    {"in": "main", "forbid": ["recursion"]},
    {"require": ["loops"]},
    {"forbid": [{"call": "qsort"}]},
)
OURS: dict[str, Contender] = {
    "loop": contenders.shell_loop,
    "floor": contenders.floor,
    "grader": contenders.grader,
}


def time_in_turns(rounds: int, *timers: Callable[[], float]) -> list[list[float]]:
    """Call every timer in each round, and return each timer's times.

    A machine's speed drifts, so the order is reversed in every other round.
    """
    times: list[list[float]] = [[] for _ in timers]
    for number in range(rounds):
        for index in range(len(timers))[:: -1 if number % 2 else 1]:
            times[index].append(timers[index]())
    return times


def ratio(times: list[float], base: list[float]) -> str:
    """Format the median and the range of the ratios of `times` to `base`."""
    ratios = [one / other for one, other in zip(times, base, strict=True)]
    return f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def run_and_verify(name: str, contender: Contender, workload: Workload) -> Outcome:
    """Run a contender, and exit unless just the right programs got full marks."""
    outcome = measure(contender, workload)
    cases = len(list(workload.suite.glob("*.in")))
    if outcome.passed is not None:
        full_marks = {who for who, passed in outcome.passed.items() if len(passed) == cases}
        if full_marks != workload.right:
            sys.exit(f"{name} misjudges {sorted(full_marks ^ workload.right)}.")
    return outcome


def timer(name: str, workload: Workload) -> Callable[[], float]:
    """Return a function that times one of `OURS` on the workload."""
    return lambda: run_and_verify(name, OURS[name], workload).seconds


def check_agreement(folder: Path, suite: Path, all_contenders: dict[str, Contender]) -> None:
    """Exit unless all contenders agree on a right and a wrong program in each language.

    Without a wrong program, a tool that passes everything would agree too.
    """
    for language in ("c", "cpp", "java", "python"):
        workload = write_class(folder / f"few-{language}", suite, language, 2, third_fail=True)
        verdicts = {
            name: run_and_verify(name, value, workload).passed
            for name, value in all_contenders.items()
        }
        if differing := [
            name for name, value in verdicts.items() if value not in (None, verdicts["loop"])
        ]:
            sys.exit(f"In {language}, the loop's verdicts are not those of {', '.join(differing)}.")
    print("All agree on each case of a right and a wrong program in each language.\n")


def classes(folder: Path, suite: Path, most_rounds: int, others: dict[str, Contender]) -> None:
    """Print the time that each contender takes on each of `CLASSES`."""
    print(f"| Class | Loop | Floor | grader | Target |{''.join(f' {name} |' for name in others)}")
    print("| --- " * (5 + len(others)) + "|")
    suites = {True: suite, False: write_suite(folder / "suite-no-advice", advice=False)}
    for title, (language, size, rounds, target, is_mixed, advice) in CLASSES.items():
        workload = write_class(folder / title, suites[advice], language, size, False, is_mixed)
        loop, floor, ours = time_in_turns(
            min(rounds, most_rounds), *(timer(name, workload) for name in OURS)
        )
        cells = [title, f"{median(loop):.1f} s", ratio(floor, loop).split()[0]]
        cells += ratio(ours, loop), str(target or "")
        for name, other in others.items():
            seconds = run_and_verify(name, other, workload).seconds if target else 0
            cells.append(f"{seconds / median(loop):.1f}" if target else "")
        print(f"| {' | '.join(cells)} |", flush=True)


def failing(folder: Path, rounds: int) -> None:
    """Print how much longer a class takes when a third of it fails, with advice off.

    Python tools are measured too, since bridge-hands has its reference and validator in Python.
    """
    suites = {
        tools: write_suite(folder / f"tools-{tools}", tools=tools.lower(), advice=False)
        for tools in ("C", "Python")
    }
    rows = [("C", "c", 40, "C"), ("C", "c", 40, "Python"), ("Python", "python", 20, "Python")]
    for title, language, size, tools in rows:
        right, mixed = (
            write_class(folder / f"{title}{tools}{fail}", suites[tools], language, size, fail)
            for fail in (False, True)
        )
        base, times = time_in_turns(rounds, timer("grader", right), timer("grader", mixed))
        what = f"A third of {size} in {title} fail; reference and validator in {tools}"
        print_row(what, "None failing", times, base, 2)


def demo(folder: Path, rounds: int) -> None:
    """Print the time of `grader demo` with an empty cache, against the first release's."""
    (release := folder / "release").mkdir()
    archive = subprocess.check_output(["git", "archive", _FIRST_RELEASE], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=release, check=True)
    subprocess.run([sys.executable, "-m", "compileall", "-qq", release / "grader"], check=False)

    def seconds(source: Path) -> float:
        with tempfile.TemporaryDirectory() as name:
            command = [sys.executable, "-m", "grader", "demo", f"-j{JOBS}"]
            time, output = timed(command, Path(name), PYTHONPATH=source, GRADER_CACHE=f"{name}/c")
        return time if "5 with full marks" in output else sys.exit(f"The demo failed:\n{output}")

    times = time_in_turns(rounds, partial(seconds, ROOT), partial(seconds, release))
    print_row("`grader demo`", f"That of `{_FIRST_RELEASE}`", *times, 0.4)


def rules(folder: Path, suite: Path, rounds: int) -> None:
    """Print how much longer the C class takes with three cases of source rules."""
    with_rules = write_suite(folder / "suite-rules", sources=_RULES)
    plain, checked = (
        write_class(folder / f"class-{at.name}", at, "c", 40) for at in (suite, with_rules)
    )

    def seconds(workload: Workload, cases: int) -> float:
        outcome = measure(contenders.grader, workload)
        if {len(passed) for passed in (outcome.passed or {}).values()} != {cases}:
            sys.exit("The grader fails a right program.")
        return outcome.seconds

    times = time_in_turns(rounds, partial(seconds, checked, 33), partial(seconds, plain, 30))
    print_row("C, 40, with three cases of source rules", "Without them", *times, 1.1)


def commands(folder: Path, suite: Path, rounds: int) -> None:
    """Print the times of `grader --help` and of one `grader check`."""

    def seconds(*command: object) -> float:
        return timed(list(map(str, command)), folder, GRADER_CACHE=folder / "no-cache")[0]

    bare, helping = partial(seconds, sys.executable, "-c", ""), partial(seconds, GRADER, "--help")
    print_row("`grader --help`", "A bare Python", *time_in_turns(3 * rounds, helping, bare), 4)
    one = write_class(folder / "one", suite, "c", 1)
    call = GRADER, "check", suite, one.students / one.names[0], f"-j{JOBS}", "--no-cache"
    if "30 of 30" not in (output := timed(list(map(str, call)), folder)[1]):
        sys.exit(f"The check failed:\n{output}")
    times = time_in_turns(3 * rounds, partial(seconds, *call), timer("loop", one))
    print_row("`check` of one C program", "The loop on that one", *times, 2.5)


def regrade(folder: Path, suite: Path, rounds: int) -> None:
    """Print the time of grading an unchanged class again, from the cache."""
    workload, first, second = write_class(folder / "many", suite, "c", 300), [], []
    for _ in range(rounds):
        with tempfile.TemporaryDirectory() as scratch:
            for times in (first, second):
                times.append(contenders.grader(workload, Path(scratch), use_cache=True).seconds)
    print_row("An unchanged regrade of 300 in C", "The first grading", second, first, 0.2)


def sharing(folder: Path, rounds: int) -> None:
    """Print how well two jobs share the cases of one slow program.

    The slow program is the last of its class, which is the worst position.
    """
    cases = "".join(f"- {{args: ['{number}'], stdout: ok}}\n" for number in range(30))
    (folder / "busy.yaml").write_text(f"cases:\n{cases}")
    (folder / "busy").mkdir()
    for number in range(20):
        (folder / f"busy/quick{number}.py").write_text(f"print('ok')  # {number}")
    slow = "import time\nwhile time.process_time() < 0.2: pass\nprint('ok')"
    (folder / "busy/slow.py").write_text(slow)
    for title, *call in (
        ("`check` of one slow program", "check", "busy.yaml", "busy/slow.py"),
        ("A class that ends with it", "grade", "busy.yaml", "busy", "-o", "out"),
    ):
        command = [GRADER, *call, "--no-cache"]
        timers = (lambda j=j, c=command: timed([*c, f"-j{j}"], folder)[0] for j in (JOBS, 1))
        print_row(f"{title}, `-j{JOBS}`", "`-j1`", *time_in_turns(rounds, *timers), "")


def print_row(
    what: str, against: str, times: list[float], base: list[float], target: object
) -> None:
    """Print one row of the table of ratios."""
    cells = what, f"{against}: {median(base):.3g} s", ratio(times, base), str(target)
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    """Run the parts that the command line selects."""
    parts = ["classes", "failing", "demo", "commands", "regrade", "sharing", "rules"]
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--rounds", type=int, default=15, help="at most")
    parser.add_argument("--no-peers", action="store_true")
    home = user_cache_path("casegrader-peers")
    parser.add_argument("--peers", type=Path, default=home, help="where to install them")
    options = parser.parse_args()
    few = min(options.rounds, 3)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        suite = write_suite(folder / "suite")
        contenders.warm_up(folder, suite)
        if "classes" in options.only:
            others = {} if options.no_peers else peers.installed(options.peers)
            check_agreement(folder, suite, OURS | others)
            classes(folder, suite, options.rounds, others)
        print("\n| | Against | Ratio | Target |\n| --- | --- | --- | --- |")
        for part, run in {
            "commands": partial(commands, folder, suite, options.rounds),
            "regrade": partial(regrade, folder, suite, few),
            "failing": partial(failing, folder, few),
            "demo": partial(demo, folder, few),
            "sharing": partial(sharing, folder, few),
            "rules": partial(rules, folder, suite, options.rounds),
        }.items():
            if part in options.only:
                run()


if __name__ == "__main__":
    main()
