"""This module tests that a regrade runs only what has changed, and uses nothing stale."""

import os
import stat
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import need
from msgspec.structs import replace

import grader
from grader.grading.cache.runs import is_cacheable
from grader.grading.cache.store import Store, private_folder
from grader.grading.cache.trees import apply, delta_since, list_tree
from grader.sandbox.protocol import Run, Stop

DOUBLE = "read n; echo $((n * 2))"
TWO, THREE = (
    {"name": "two", "stdin": "2", "stdout": "4"},
    {"name": "3", "stdin": "3", "stdout": "6"},
)
IN_C = '#include <stdio.h>\nint main(){int n; scanf("%d",&n); printf("%d\\n", n*2);}'


def regrade(work, suite=None, *flags):
    """Return the builds and runs that it took."""
    if suite:
        work.suite(suite)
    work.grade_here("class", *flags)
    return tuple(work.results()["work"].values())


def entries(cache):
    return sorted(path for path in cache.glob("*/??/*"))


@pytest.mark.slow
def test_a_regrade_costs_only_what_is_new(work):
    need("gcc")
    work.write({"ann.c": IN_C, "bo.sh": DOUBLE, "cy.c": "int main( {"}, "class")
    assert regrade(work, {"cases": [TWO]}) == (3, 2)
    first = work.submissions()
    assert regrade(work) == (0, 0)
    assert work.submissions() == first
    renamed = TWO | {"name": "new", "points": 5, "stdout": "4.0", "compare": "numbers"}
    assert regrade(work, {"cases": [renamed]}) == (0, 0)
    assert work.scores() == {"ann": 5, "bo": 5, "cy": 0}
    assert regrade(work, {"cases": [TWO, THREE]}) == (0, 2)
    work.write({"di.sh": f"{DOUBLE} # mine"}, "class")
    assert regrade(work) == (1, 2)
    assert regrade(work, {"cases": [TWO, THREE | {"limits": {"time": "1s"}}]}) == (0, 3)
    assert regrade(work, None, "--no-cache") == (4, 6)
    assert regrade(work) == (4, 6)  # What --no-cache did afresh is not served again.


@pytest.mark.slow
def test_explaining_a_failure_again_costs_nothing(work):
    need("gcc")
    work.write({"ref.sh": DOUBLE, "fair.sh": "read n; test $n -ge 0"}, "hw")
    work.write({"ann.c": IN_C.replace("n*2", "n+2"), "bo.sh": "yes"}, "class")
    limits = {"output": "4KB"}
    suite = {"reference": "ref.sh", "validator": "fair.sh", "limits": limits}
    assert regrade(work, suite | {"cases": [{"stdin": "90"}]})[1] > 9
    first = work.submissions()
    assert regrade(work) == (0, 0)
    assert work.submissions() == first


def test_changing_the_expected_output_fails_a_program_without_running_it(work):
    work.write({"ann.sh": DOUBLE}, "class")
    regrade(work, {"cases": [TWO]})
    assert regrade(work, {"cases": [TWO | {"stdout": "5"}]}) == (0, 0)
    assert work.scores() == {"ann": 0}


def test_a_case_that_is_repeated_on_purpose_is_run_each_time(work):
    work.write({"ann.sh": DOUBLE, "copy/ann.sh": DOUBLE}, "class")
    assert regrade(work, {"cases": [TWO, TWO | {"name": "again"}]}) == (1, 2)


@pytest.mark.slow
@pytest.mark.parametrize("changed", ["class/ann/word", "hw/word", "data/word", "tools/say", "arg"])
def test_a_change_is_noticed_even_with_the_same_size_and_time(work, monkeypatch, changed):
    setups = {
        "class/ann/word": ({}, "sh {main}", "sh word"),
        "hw/word": ({"support": ["word"]}, "sh {main}", "sh word"),
        "data/word": ({"reads": ["../data"]}, "sh {main}", f"sh {work.folder}/data/word"),
        "tools/say": ({}, "say", "true"),
        "arg": ({"reads": []}, "sh {main}", 'sh "$1"'),
    }
    keys, command, code = setups[changed]
    monkeypatch.setenv("PATH", f"{work.folder}/tools:{os.environ['PATH']}")
    work.write({"class/ann/main.sh": code, changed: "#!/bin/sh\necho ok"})
    (path := work.folder / changed).chmod(0o755)
    case = {"stdout": "ok", "args": [str(path)] * (changed == "arg")}
    work.suite({"languages": {"shell": {"run": command, **keys}}, "cases": [case]})
    for word, score in (("ok", 1), ("no", 0)):
        path.write_text(f"#!/bin/sh\necho {word}")
        os.utime(path, (1, 1))
        if changed == "arg":
            work.cli("grade", "hw", "class", "-o", "out", "--no-isolation")
        else:
            regrade(work)
        assert work.scores() == {"ann": score}


def test_a_change_behind_a_link_under_reads_is_noticed(work):
    work.write({"data/v1/word": "ok", "data/v2/word": "no"})
    work.write({"ann.sh": f"cat {work.folder}/data/current/word"}, "class")
    work.suite({"languages": {"shell": {"reads": ["../data"]}}, "cases": [{"stdout": "ok"}]})
    (work.folder / "data/loop").symlink_to(".")
    for target, score in (("v1", 1), ("v2", 0)):
        (link := work.folder / "data/current").unlink(missing_ok=True)
        link.symlink_to(target)
        regrade(work)
        assert work.scores() == {"ann": score}
    assert regrade(work) == (0, 0)


def test_one_process_notices_that_a_path_under_reads_leads_elsewhere(work):
    work.write({"v1/word": "no", "v2/word": "ok", "ann.sh": f"cat {work.folder}/data/word"})
    run = f"sh {{main}} {work.folder}/data"
    suite = work.suite({"languages": {"shell": {"run": run}}, "cases": [{"stdout": "ok"}]})
    for target, score in (("v1", 0), ("v2", 1)):
        (link := work.folder / "data").unlink(missing_ok=True)
        link.symlink_to(target)
        assert grader.check(suite, work.folder / "ann.sh").score == score


@pytest.mark.slow
def test_a_failure_under_a_low_ulimit_is_not_used_once_it_is_raised(work):
    work.write({"ann.py": "files = [open(__file__) for _ in range(300)]; print('ok')"}, "class")
    work.suite({"cases": [{"stdout": "ok"}]})
    command = work.command("grade", "hw", "class", "-o", "out")
    for files, score in ((200, 0), (500, 1)):
        shell = ["sh", "-c", f'ulimit -Sn {files}; exec "$@"', "sh"]
        subprocess.run([*shell, *command], cwd=work.folder, capture_output=True, check=True)
        assert work.scores() == {"ann": score}


TODAY = """def today():
    return open({path!r}).read()
if __name__ == "__main__":
    print(today(), file=open("day.txt", "w") if input() == "file" else None)
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    "case",
    [
        {"stdin": "print"},
        {"stdin": "file", "stdout": "", "output_files": ["day.txt"]},
        {"call": "today()"},
        {"generate": {"program": "gen.sh", "count": 1}},
        {"stdin": "print", "compare": {"checker": "same.sh"}},
    ],
    ids=["stdout", "file", "call", "generated", "checker"],
)
def test_an_answer_that_depends_on_the_day_gives_the_same_grades_as_no_cache(work, case):
    """A file that no cache key covers stands in for the clock."""
    right = TODAY.format(path=str(work.folder / "today"))
    same = 'test "$(cat)" = "$(cat "$2")" && exit 42; exit 43'
    work.write({"ref.py": right, "gen.sh": "echo print", "same.sh": same}, "hw")
    work.suite({"reference": "ref.py", "cases": [case]})
    fixed = right.replace("return open", "return 'Monday' # ")
    work.write({"ann.py": f"{right}# early", "bo.py": fixed}, "class")

    def scores_on(day):
        work.write({"today": day})
        work.cli("grade", "hw", "class", "-o", "out", "--no-isolation")
        return work.scores()

    assert scores_on("Monday") == {"ann": 1, "bo": 1}
    work.write({"cy.py": f"{right}# late"}, "class")
    assert scores_on("Tuesday") == {"ann": 1, "bo": 0, "cy": 1}
    work.write({"ref.py": f"{right}# edited"}, "hw")
    assert scores_on("Friday") == scores_on("Friday") == {"ann": 1, "bo": 0, "cy": 1}
    assert work.results()["work"]["runs"] == 0


@pytest.mark.slow
def test_a_smaller_input_is_shown_with_the_answer_of_the_day(work):
    say = f"cat {work.folder}/today"
    work.write({"hw/ref.sh": say, "hw/any.sh": "true", "class/ann.sh": f"{say}; echo extra"})
    work.suite({"reference": "ref.sh", "validator": "any.sh", "cases": [{"stdin": "1 2"}]})
    for day in ("Monday\n", "Tuesday\n"):
        work.write({"today": day})
        work.cli("grade", "hw", "class", "-o", "out", "--no-isolation")
        smaller = work.submissions()["ann"]["cases"][0]["counterexample"]
        assert len(smaller["stdin"].split()) < 2
        assert (smaller["expected"], smaller["actual"]) == (day, f"{day}extra\n")


@pytest.mark.usefixtures("verdicts_only")
def test_an_edited_dialogue_is_run_again_and_gets_its_new_verdict(work):
    def runs_and_verdict(prompt, answer):
        steps = [{"expect": prompt}, {"send": "2"}, {"expect": answer}]
        _, runs = regrade(work, {"cases": [{"dialogue": steps}]})
        return runs, work.submissions()["ann"]["cases"][0]["verdict"]

    work.write({"ann.sh": f"echo Your number:; {DOUBLE}; read more || true"}, "class")
    assert runs_and_verdict("Number?", "4") == (1, "wrong_output")
    assert runs_and_verdict("number:", "4") == (1, "passed")
    assert runs_and_verdict("number:", "5") == (1, "wrong_output")
    assert runs_and_verdict("Value?", "4") == (1, "wrong_output")
    assert runs_and_verdict("number:", "4") == (0, "passed")


@pytest.mark.parametrize("role", ["checker", "interactor"])
def test_an_edited_checker_or_interactor_is_run_again(work, cache, role):
    work.write({"ann.sh": "echo 4"}, "class")
    keys = {"interactor": "judge.sh"} if role == "interactor" else {"compare": {role: "judge.sh"}}
    for status, verdict in ((1, "error"), (43, "wrong_output"), (42, "passed")):
        work.write({"judge.sh": f"read n; exit {status}"}, "hw")
        _, runs = regrade(work, {"cases": [{"stdout": "4"}], **keys})
        assert work.submissions()["ann"]["cases"][0]["verdict"] == verdict
        assert runs == (role == "interactor" or status == 1)
        assert status != 1 or len(entries(cache)) == 2 + (
            role == "checker"
        )  # The failed run is not cached.


@pytest.mark.parametrize(
    ("facts", "is_kept"),
    [
        ({"stop": Stop.CPU}, True),
        ({"stop": Stop.WAITING}, True),
        ({"status": -11}, True),
        ({"stop": Stop.CPU, "queued": 9}, False),
        ({"stop": Stop.WALL, "crowded": True}, False),
        ({"stop": Stop.WAITING, "confined": False}, False),
        ({"status": -9}, False),
        ({"status": 1, "stderr": b"fork: Resource temporarily unavailable"}, False),
        ({"peer": Run(b"", b"", -9, 0)}, False),
    ],
)
def test_a_run_that_the_host_may_have_affected_is_not_cached(facts, is_kept):
    assert is_cacheable(replace(Run(b"", b"", 0, 2.0, confined=True), **facts)) is is_kept


@pytest.mark.slow
def test_a_timeout_on_a_busy_core_is_not_cached(work, cache):
    """The program shares its one core with five others, each of which ends by itself."""
    core = str(min(os.sched_getaffinity(0)))
    work.write({"ann.sh": "while :; do :; done"}, "class")
    spin = ["taskset", "-c", core, "timeout", "20", "sh", "-c", "while :; do :; done"]
    language = {"shell": {"run": f"taskset -c {core} sh {{main}}"}}
    work.suite({"limits": {"time": "0.2s"}, "languages": language, "cases": [{"stdout": "ok"}]})
    competitors = [subprocess.Popen(spin, start_new_session=True) for _ in range(5)]
    try:
        regrade(work)
    finally:
        for each in competitors:
            each.terminate()
            each.wait()
    assert work.submissions()["ann"]["cases"][0]["verdict"] == "timeout"
    assert regrade(work)[1] >= 1


def test_the_cache_is_private_and_is_rebuilt_whatever_the_damage(work, cache):
    work.write({f"{n}.sh": f"{DOUBLE} # {n}" for n in range(3)}, "class")
    regrade(work, {"cases": [TWO]})
    assert not any(stat.S_IMODE(path.stat().st_mode) & 0o077 for path in (cache, *cache.rglob("*")))
    emptied, flipped, swapped, made_a_folder, *rest = entries(cache)
    swapped.write_bytes(flipped.read_bytes())
    flipped.write_bytes(flipped.read_bytes()[:-1] + b"?")
    emptied.write_bytes(b"")
    for path in (made_a_folder, *rest):
        path.unlink()
    (made_a_folder / "inner").mkdir(parents=True)
    next(cache.glob("*/tally")).write_bytes(b"\xff")
    assert regrade(work) == (3, 3)
    assert set(work.scores().values()) == {1}
    assert regrade(work) == (0, 0)


def test_an_unusable_cache_folder_is_only_a_warning(work, cache, capsys):
    cache.write_text("Somebody's file")
    work.write({"ann.sh": DOUBLE}, "class")
    assert regrade(work, {"cases": [TWO]}) == (1, 1)
    assert cache.read_text() == "Somebody's file"
    assert "cannot hold the cache" in capsys.readouterr().err


def test_entries_that_others_could_have_written_are_dropped(cache):
    Store(folder := private_folder(cache)).put("abcd", b"planted")
    folder.chmod(0o777)
    assert Store(private_folder(cache)).get("abcd") is None


def test_the_least_recently_used_entries_are_evicted_under_concurrent_writes(cache):
    folder, capacity = private_folder(cache), 64 * 4096

    def use(store):
        for number in range(150):
            store.put(key := f"{number % 100:04x}"[::-1], key.encode() * 9)
            assert store.get(key) in (None, key.encode() * 9)
            store.get("favourite")
        store.update_total()

    Store(folder).put("favourite", b"used all the time")
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(use, (Store(folder, capacity), Store(folder, capacity))))
    assert 32 < len(entries(cache)) <= 64
    assert Store(folder).get("favourite")


def test_a_build_is_restored_whatever_it_did_to_its_folder(work):
    files = {"gone/a": "1", "kept": "2", "edited": "3", "was a file": "4", "was a folder/b": "5"}
    built, fresh = work.write(files, "built"), work.write(files, "fresh")
    before = list_tree(built)
    steps = "rm -r gone was*; mkdir 'was a file'; echo >edited >'was a file/x'; chmod +x kept"
    subprocess.run(f"{steps}; ln -s /etc 'was a folder'", shell=True, cwd=built, check=True)
    apply(delta_since(before, built), fresh)
    assert list_tree(fresh) == list_tree(built) != before


def test_identical_submissions_are_run_only_once(work):
    cases = [{"args": [str(number)], "stdout": str(number)} for number in range(8)]
    script = 'echo $1; echo >> "{}" # {}'
    files = {f"s{n}/main.sh": script.format(work.folder / "tally", n // 2) for n in range(6)}
    assert work.grade_class(files, {"cases": cases}, "--no-isolation", "-j2").returncode == 0
    assert set(work.scores().values()) == {8}
    assert work.results()["work"]["runs"] == len(work.read("tally")) == 3 * 8
