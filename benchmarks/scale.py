"""This benchmark measures time, memory and the class page as a class grows.

See benchmarks/README.md.
"""

import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from contenders import GRADER, JOBS, passed_in, warm_up
from playwright.sync_api import sync_playwright
from workload import Workload, write_class, write_suite

CASES = 50
# This script runs an action, and returns the milliseconds until the next frame is drawn.
_UNTIL_DRAWN = """async (action) => {
  const start = performance.now();
  new Function(action)();
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}"""
_TYPE = "const box = document.getElementById('search'); box.value = {!r}; "
_TYPE += "box.dispatchEvent(new Event('input'))"
_ACTIONS = {
    "a search that narrows": _TYPE.format("sample1"),
    "a search by verdict": _TYPE.format("wrong"),
    "clearing it": _TYPE.format(""),
    "sorting": "document.querySelector('#grid .total button').click()",
}


def grade(workload: Workload, reports: Path) -> tuple[float, int]:
    """Grade a class. Return the wall time, and the peak memory of grader and supervisors."""
    command = [GRADER, "grade", workload.suite, workload.students, "-o", reports, "--no-cache"]
    start, peak = time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with psutil.Popen([*command, f"-j{JOBS}"], **quiet) as grader:
        while grader.poll() is None:
            with suppress(psutil.Error, OSError, TypeError):
                status = Path(f"/proc/{grader.pid}/status").read_text()
                own = int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024
                helpers = [p for p in grader.children(recursive=True) if "python" in p.name()]
                peak = max(peak, own + sum(helper.memory_info().rss for helper in helpers))
            time.sleep(0.25)
    seconds = time.perf_counter() - start
    if {
        who for who, passed in passed_in(reports, "").items() if len(passed) == CASES
    } != workload.right:
        sys.exit("The verdicts are wrong.")
    return seconds, peak


def page_times(page_file: Path) -> dict[str, float]:
    """Return the milliseconds that Chromium takes to open the class page, and for each action."""
    with sync_playwright() as playwright:
        chromium = shutil.which("chromium") or shutil.which("chromium-browser")
        browser = playwright.chromium.launch(executable_path=chromium, chromium_sandbox=False)
        page = browser.new_page(bypass_csp=True)  # to run the actions above
        page.goto(page_file.as_uri())
        page.evaluate(_UNTIL_DRAWN, "")
        times = {"opening": page.evaluate("performance.now()")}
        return times | {name: page.evaluate(_UNTIL_DRAWN, js) for name, js in _ACTIONS.items()}


def main() -> None:
    """Print a table row for each class size on the command line, by default 300 and 3,000."""
    sizes = list(map(int, sys.argv[1:])) or [300, 3000]
    print("| Submissions | Time | Ratio | Peak memory | junit.xml | The class page |")
    print("| --- " * 6 + "|")
    with tempfile.TemporaryDirectory() as name:
        folder, first = Path(name), 0.0
        suite = write_suite(folder / "suite", CASES)
        warm_up(folder, suite)
        for size in sizes:
            reports = folder / f"reports-{size}"
            workload = write_class(folder / str(size), suite, "c", size, third_fail=True)
            seconds, peak = grade(workload, reports)
            first, junit = first or seconds, (reports / "junit.xml").stat().st_size
            times = page_times(reports / "index.html")
            page = ", ".join(f"{what} {took:.0f} ms" for what, took in times.items())
            figures = f"{seconds:.0f} s | {seconds / first:.1f} | {peak / 1e6:.0f} MB"
            print(f"| {size:,} | {figures} | {junit / 1e6:.1f} MB | {page} |", flush=True)


if __name__ == "__main__":
    main()
