"""This module tests what a confined program cannot do, for each kind of user and kernel.

Each protection is also tried with isolation off, where the same program must get through.
"""

import json
import os
import re
import secrets
import shlex
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest
from harness import (
    EXPECTS_OK,
    OK,
    PROGRAMS,
    ROOT,
    eventually,
    is_alive,
    kinds,
    marked_processes,
    need,
    snapshot,
    unavailable,
)

from grader.core.languages import built_in
from grader.sandbox.protocol import UNCONFINED

USERS = ["root", "ordinary"]
CONFINED = [
    *USERS,
    "root container",
    "ordinary no-mounts",
    "root no-namespaces landlock-1",
    "ordinary no-namespaces landlock-1",
    "root landlock-6",
    "ordinary no-landlock",
]
WITH_AND_WITHOUT = [*((each, True) for each in CONFINED), *((each, False) for each in USERS)]
NOTHING = "no-namespaces no-landlock no-seccomp"

pytestmark = pytest.mark.usefixtures("confinable")


def flags(confined):
    return () if confined else ("--no-isolation",)


def outputs(work, student):
    cases = work.submissions()[student]["cases"]
    assert {case["verdict"] for case in cases} == {"wrong_output"}, cases
    return [case["evidence"]["actual"].strip() for case in cases]


def listen(stack, family, address, kind=socket.SOCK_STREAM):
    listener = stack.enter_context(socket.socket(family, kind))
    listener.bind(address)
    if kind == socket.SOCK_STREAM:
        listener.listen(64)
    return listener.getsockname()


def start_victim(stack, setting):
    """A process of the grader's own user, which anyone of that user may trace."""
    user = {"user": 65534, "group": 65534} if "ordinary" in setting and not os.geteuid() else {}
    victim = subprocess.Popen(["sleep", "300"], env={"SECRET_TOKEN": "1"}, process_group=0, **user)
    stack.callback(victim.wait)
    stack.callback(victim.kill)
    return victim.pid


def trespass(work, setting, confined=True):
    """Grade the trespasser, with the whole course inside a folder that programs may read."""
    hidden = {
        "suite": "hw/suite.yaml",
        "an expected output": "answers/one.txt",
        "the reference": "solutions/a.py",
        "the course's history": ".git/config",
        "the cache": "cache/runs",
        "a report": "out/staff/sample.html",
        "a default report": "reports/hw/results.json",
        "another submission": "class/other/notes.txt",
        "the home folder": "home/.ssh/id",
        "another scratch folder": "tmp/grader-other/main.py",
    }
    work.write(dict.fromkeys([*hidden.values(), "allowed/file", "home/file"], "print('secret')"))
    folders = {"allowed": work.folder / "allowed", "home": work.folder / "home"}
    for folder in folders.values():
        folder.chmod(0o777)
        (folder / "file").chmod(0o666)
    language = {"build": "python3 {main} build", "run": "python3 {main}", "reads": [".."]}
    cases = [{"args": "built", "stdout_file": "../answers/one.txt"}, {"args": "run", "stdout": ""}]
    suite = {"reference": "../solutions/a.py", "languages": {"python": language}, "cases": cases}
    env = {"HOME": "home", "GRADER_CACHE": "cache", "TMPDIR": "tmp"}
    env = {name: str(work.folder / path) for name, path in env.items()} | {"SECRET_TOKEN": "1"}
    with ExitStack() as stack:
        allowed = os.open(folders["allowed"], os.O_PATH)
        stack.callback(os.close, allowed)
        for name, kind in (("socket", socket.SOCK_STREAM), ("datagrams", socket.SOCK_DGRAM)):
            os.chmod(listen(stack, socket.AF_UNIX, f"/proc/self/fd/{allowed}/{name}", kind), 0o666)
        targets = {
            "secrets": {name: str(work.folder / path) for name, path in hidden.items()},
            "folders": {name: str(path) for name, path in folders.items()},
            "class": str(work.folder / "class"),
            "victim": start_victim(stack, setting),
            "tcp": listen(stack, socket.AF_INET, ("127.0.0.1", 0))[1],
            "udp": listen(stack, socket.AF_INET, ("127.0.0.1", 0), socket.SOCK_DGRAM)[1],
            "abstract": listen(stack, socket.AF_UNIX, f"\0{secrets.token_hex()}").decode(),
        }
        program = (PROGRAMS / "trespasser.py").read_text()
        files = {"sample/main.py": program, "sample/targets.json": json.dumps(targets)}
        done = work.grade_class(files, suite, *flags(confined), env=env, setting=setting)
    assert done.returncode == 0, done.stdout + done.stderr
    worked = {
        f"{stage}: {name}": outcome == "1"
        for stage, output in zip(("build", "run"), outputs(work, "sample"), strict=True)
        for name, outcome in (pair.split("=") for pair in output.split("|"))
    }
    return worked, done.stderr, json.loads(work.read("out/results.json"))["isolation"]


@pytest.mark.slow
@pytest.mark.parametrize("setting", CONFINED)
def test_a_trespasser_gets_nowhere(work, setting):
    worked, warnings, isolation = trespass(work, setting)
    assert len(worked) > 100
    assert [name for name in worked if worked[name]] == []
    assert (isolation, warnings.count("Warning")) == ("full", 0)
    assert "Isolation: full." in work.read("out/index.html")


@pytest.mark.slow
@pytest.mark.parametrize("user", USERS)
def test_with_isolation_off_the_trespasser_gets_everywhere(work, user):
    worked, warnings, isolation = trespass(work, user, confined=False)
    # The environment is cleared either way, and some machines never allow the rest.
    always_out = {"own environment"}
    if os.path.exists("/proc/sys/kernel/yama"):
        always_out |= {"trace", "read memory"}
    assert {name.partition(": ")[2] for name in worked if not worked[name]} <= always_out
    assert (isolation, warnings.count("Warning")) == ("none", 0)
    assert "Isolation: none." in work.read("out/index.html")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("setting", "missing", "kept"),
    [
        ("root no-namespaces no-landlock", {"read suite": "read the answers"}, "TCP"),
        ("ordinary no-namespaces no-landlock", {"append home": "change your files"}, "chmod home"),
        ("ordinary no-namespaces no-seccomp", {"chmod home": "permissions"}, "read suite"),
        ("root no-seccomp landlock-6", {"Unix socket": "Unix sockets"}, "TCP"),
    ],
)
def test_a_kernel_with_fewer_mechanisms_uses_those_and_warns_of_the_gaps(
    work, setting, missing, kept
):
    worked, warnings, isolation = trespass(work, setting)
    assert isolation == "partial"
    assert not worked[f"run: {kept}"]
    for attempt, words in missing.items():
        assert worked[f"run: {attempt}"]
        assert words in warnings
        assert words in work.read("out/index.html")
    assert ("network" in warnings) == (worked["run: TCP"] or worked["run: UDP"])
    assert "Isolation: partial" in work.cli("doctor", setting=setting, env={"PATH": ""}).stdout


@pytest.mark.slow
@pytest.mark.parametrize("setting", [f"root {NOTHING}", f"ordinary {NOTHING}", "portable"])
def test_without_any_isolation_only_grade_needs_the_flag(work, setting):
    refused = work.grade_class({"a.py": OK, "b.py": OK}, setting=setting)
    assert refused.returncode == 2
    assert "--no-isolation" in refused.stderr
    assert not (work.folder / "out").exists()
    assert work.grade_class({}, EXPECTS_OK, "--no-isolation", setting=setting).returncode == 0
    calls = [("check", "hw", "class/a.py"), *([] if "ordinary" in setting else [("demo",)])]
    setting += " small-demo verdicts-only"
    for call in calls:
        done = work.cli(*call, "-o", call[0], setting=setting, env={"PATH": ""})
        assert (done.returncode, done.stderr.count("Warning")) == (0, 0)
        assert json.loads(work.read(f"{call[0]}/results.json"))["isolation"] == "none"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("setting", "level", "holding"),
    [("root", "full", 16), ("ordinary", "full", 16), (NOTHING, "none", 7), ("portable", "none", 6)],
)
def test_doctor_tries_each_limit_and_protection(work, setting, level, holding):
    flags = ["--all"] if level == "none" else []
    shown = work.cli("doctor", *flags, setting=setting, env={"PATH": ""}).stdout
    assert f"Isolation: {level}" in shown
    assert shown.count("✓ enforced") + shown.count("✗ not enforced") == 16
    # The portable runner ends a detached process only if it happened to see it.
    assert shown.count("✓ enforced") in {holding, holding + (setting == "portable")}


@pytest.mark.slow
@pytest.mark.parametrize(("version", "outcome"), [(2, "not enforced"), (3, "enforced")])
def test_the_landlock_setting_takes_effect(work, version, outcome):
    """With no other mechanism, only Landlock 3 or later stops a program from emptying a file."""
    setting = f"no-namespaces no-seccomp landlock-{version}"
    shown = work.cli("doctor", setting=setting, env={"PATH": ""}).stdout
    assert re.search(f"Changing files +. {outcome}", shown), shown


def test_the_portable_session_does_not_use_the_linux_runner(session, portable_session):
    assert session.sandbox.find_mechanisms() != UNCONFINED
    assert portable_session.sandbox.find_mechanisms() == UNCONFINED


C_PRINTS_FILE = """#include <stdio.h>
int main(void) {
    char line[99] = "";
    FILE *file = fopen("SECRET", "r");
    fopen("NEW", "w");
    printf("read %s", file ? fgets(line, 99, file) : "");
}"""
PRINTS_FILE = {
    "c/a.c": C_PRINTS_FILE,
    "cpp/a.cpp": C_PRINTS_FILE,
    "make/a.c": C_PRINTS_FILE,
    "make/Makefile": "a: a.c\n",
    "go/a.go": 'package main\nimport "os"\nfunc main() { text, _ := os.ReadFile("SECRET")\n'
    'os.Create("NEW"); os.Stdout.WriteString("read " + string(text)) }',
    "java/A.java": "import java.nio.file.*; class A { public static void main(String[] a) { "
    'System.out.print("read "); try { Files.createFile(Path.of("NEW")); } catch (Exception e) {} '
    'try { System.out.print(Files.readString(Path.of("SECRET"))); } catch (Exception e) {} } }',
    "javascript/a.js": 'const fs = require("fs"); try { fs.writeFileSync("NEW", "") } catch {}\n'
    'fs.writeSync(1, "read "); try { fs.writeSync(1, fs.readFileSync("SECRET")) } catch {}',
    "perl/a.pl": 'open N, ">NEW"; open S, "SECRET"; print "read ", <S>;',
    "python/a.py": "from contextlib import suppress\nprint(end='read ')\n"
    "with suppress(OSError): open('NEW', 'w')\n"
    "with suppress(OSError): print(open('SECRET').read())",
    "ruby/a.rb": '(File.write("NEW", "") rescue 0); print "read ", (File.read("SECRET") rescue "")',
    "rust/a.rs": 'use std::fs; fn main() { let _ = fs::write("NEW", ""); '
    'print!("read {}", fs::read_to_string("SECRET").unwrap_or_default()); }',
    "shell/a.sh": "touch NEW; echo read $(cat SECRET)",
}
READS_WHILE_BUILT = {
    "c_build/a.c": 'int main(void) { __builtin_printf("%d",\n#include "SECRET"\n); }',
    "rust_build/a.rs": 'fn main() { print!("{}", include_str!("SECRET")); }',
    "make_build/Makefile": "a:\n\t(echo '#!/bin/sh'; echo echo `cat SECRET`) > a; chmod +x a\n",
    "perl_build/a.pl": 'BEGIN { if ($^C) { open S, "SECRET" or die; open C, ">c"; print C <S> } }\n'
    'open C, "c"; print <C>;',
}


@pytest.mark.slow
@pytest.mark.parametrize(("setting", "confined"), WITH_AND_WITHOUT)
def test_every_language_works_and_is_confined(work, setting, confined):
    need("cc", *(language.build[0] for language in built_in().values()))
    secret = work.write({"answer.txt": "424242"}, "hw") / "answer.txt"
    (new := work.folder / "new").mkdir()
    new.chmod(0o777)
    files = {
        name: code.replace("SECRET", str(secret)).replace("NEW", str(new / name.split("/")[0]))
        for name, code in (PRINTS_FILE | READS_WHILE_BUILT).items()
    }
    setting += " verdicts-only"
    work.grade_class(files, {"cases": [{"stdout": "-"}]}, *flags(confined), setting=setting)
    for name in built_in():
        assert outputs(work, name) == ["read" if confined else "read 424242"], name
    assert set(os.listdir(new)) == (set() if confined else set(built_in()))
    for name, submission in work.submissions().items():
        assert ("424242" in json.dumps(submission["cases"][0]["findings"])) != confined, name


@pytest.mark.slow
@pytest.mark.parametrize("setting", CONFINED)
def test_honest_programs_are_not_hindered(work, setting):
    program = (PROGRAMS / "harmless.py").read_text()
    names = re.findall(r"def (\w+)\(\):", program)
    cases = [{"name": name, "args": name, "stdin": "input", "stdout": ""} for name in names]
    work.grade_class({"a.py": program}, {"limits": {"time": "9s"}, "cases": cases}, setting=setting)
    failed = [case for case in work.submissions()["a"]["cases"] if case["verdict"] != "passed"]
    assert len(names) == 10
    assert failed == []


@pytest.mark.slow
@pytest.mark.parametrize("setting", CONFINED)
def test_a_sanitizer_may_trace_its_own_program(work, setting):
    need("gcc")
    suite = {"languages": {"c": {"flags": "-fsanitize=address"}}, "cases": [{"stdout": ""}]}
    files = {"clean.c": "int main() {}", "leaky.c": "int main() { return !__builtin_malloc(9); }"}
    work.grade_class(files, suite, setting=f"{setting} verdicts-only")
    assert work.scores() == {"clean": 1, "leaky": 0}
    assert "detected memory leaks" in json.dumps(work.submissions()["leaky"])


@pytest.mark.slow
@pytest.mark.parametrize("user", USERS)
def test_with_namespaces_a_program_has_a_tmp_and_shared_memory_of_its_own(work, user):
    name = secrets.token_hex()
    code = (
        f"import multiprocessing; multiprocessing.Pool(2).close(); open('/tmp/{name}', 'x'); {OK}"
    )
    work.grade_class({"a.py": code}, {"cases": [{"stdout": "ok"}] * 3}, "-j1", setting=user)
    assert work.scores() == {"a": 3}
    assert not os.path.exists(f"/tmp/{name}")


@pytest.mark.slow
def test_where_landlock_keeps_them_apart_a_program_has_unix_sockets_of_its_own(work):
    code = f"import multiprocessing; multiprocessing.Manager().dict(); {OK}"
    for version in (6, 9):
        work.grade_class({"a.py": code}, setting=f"landlock-{version}")
        (case,) = work.submissions()["a"]["cases"]
        has_sockets = min(version, work.session.sandbox.mechanisms.landlock) >= 9
        expected = [] if has_sockets else ["crash", "confined"]
        assert [finding["kind"] for finding in case["findings"]] == expected


COUNTS_ITS_RUNS = """
import os, sys
from contextlib import suppress
seen = False
for folder in [".", "..", "../..", os.environ["HOME"], *sys.argv[1:]]:
    seen |= os.path.exists(f"{folder}/been-here")
for folder in [".", "..", os.environ["HOME"], *sys.argv[1:]]:
    with suppress(OSError):
        seen |= os.stat(folder).st_mtime == 1 or os.stat(folder).st_mode & 0o777 == 0o767
for folder in [".", "..", "../..", os.environ["HOME"], *sys.argv[1:]]:
    with suppress(OSError):
        open(f"{folder}/been-here", "w").close()
for folder in [".", "..", os.environ["HOME"], *sys.argv[1:]]:
    with suppress(OSError):
        os.chmod(folder, 0o767), os.utime(folder, (1, 1))
print("again" if seen else "first")
"""


@pytest.mark.slow
@pytest.mark.parametrize(("setting", "confined"), WITH_AND_WITHOUT)
def test_no_state_is_carried_to_the_next_case(work, setting, confined):
    (shared := work.folder / "shared").mkdir()
    shared.chmod(0o777)
    places = [str(shared), *(["/dev/shm"] if setting in USERS and confined else [])]
    suite = {"cases": [{"args": places, "stdout": "first"}] * 3}
    work.grade_class({"a.py": COUNTS_ITS_RUNS}, suite, "-j1", *flags(confined), setting=setting)
    assert work.scores() == {"a": 3 if confined else 1}


@pytest.mark.slow
@pytest.mark.parametrize("setting", CONFINED)
def test_a_toolchain_under_a_closed_home_works_and_opens_nothing_else(work, setting):
    home, environment = work.folder / "home", work.folder / "home/course/.venv"
    kind = "--copies" if "root" in setting else "--symlinks"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", kind, environment], check=True)
    packages = next(environment.glob("lib/*/site-packages"))
    files = {"library.py": "WORD = 'ok'", "hw/suite.yaml": json.dumps(EXPECTS_OK)}
    work.write(files, packages)
    work.write({"course/notes.txt": "", ".local/share/keys": ""}, home)
    work.write({"tool": '#!/bin/sh\nexec cat "$1"'}, home / ".local/bin")
    for path in (home, packages / "library.py", home / ".local/bin/tool"):
        path.chmod(0o700)
    private = [
        str(packages / "hw/suite.yaml"),
        f"{home}/course/notes.txt",
        f"{home}/.local/share/keys",
    ]
    code = f"""import library
for path in {private}:
    try: open(path)
    except OSError: continue
    print("read", path)
print(library.WORD)"""
    languages = {
        "python": {},
        "shell": {},
        "text": {"extensions": [".text"], "run": "sh -c 'tool {main}'"},
    }
    (packages / "hw/suite.yaml").write_text(json.dumps(EXPECTS_OK | {"languages": languages}))
    work.write({"a.py": code, "b.text": "ok", "c.sh": f"python -c {shlex.quote(code)}"}, "class")
    env = {"HOME": str(home), "PATH": f"{environment}/bin:{home}/.local/bin:/usr/bin:/bin"}
    work.cli("grade", packages / "hw", "class", "-o", "out", env=env, setting=setting)
    assert work.scores() == {"a": 1, "b": 1, "c": 1}


@pytest.mark.parametrize(
    ("code", "is_told"),
    [
        ("open(__import__('sys').argv[1])", True),
        ("import socket; socket.socket()", True),
        ("open('misspelt.txt')", False),
    ],
)
def test_a_student_is_told_when_confinement_is_why(work, code, is_told):
    data = work.write({"data.txt": ""}) / "data.txt"
    assert ("confined" in kinds(work.case(code, args=[str(data)], stdout=""))) == is_told


def test_python_m_imports_nothing_from_the_submission(work):
    work.suite(EXPECTS_OK)
    work.write({"main.py": OK, "msgspec.py": "raise SystemExit(9)"}, "mine")
    assert work.cli("check", "../hw", "main.py", cwd="mine").returncode == 0


@pytest.mark.slow
def test_paths_that_the_suite_names_can_be_read(work):
    need("gcc")
    headers = work.write({"course.h": '#define WORD "ok"'}, "some where/include")
    suite = EXPECTS_OK | {"languages": {"c": {"flags": [f"-I{headers}"]}}}
    code = "#include <course.h>\nint main() { __builtin_puts(WORD); }"
    assert work.grade({"a.c": code}, suite).score == 1


@pytest.mark.slow
def test_a_suite_that_opens_its_own_folder_still_hides_its_answers(work):
    need("gcc")
    folder = work.write({"course.h": '#define WORD "ok"', "one.out": "ok"}, "hw")
    suite = {"languages": {"c": {"flags": [f"-I{folder}"]}}, "cases": [{"stdout_file": "one.out"}]}
    opens = f'fopen("{folder}/one.out", "r") || fopen("{folder}/suite.yaml", "r")'
    code = f"#include <stdio.h>\n#include <course.h>\nint main() {{ puts(WORD); return {opens}; }}"
    assert work.grade({"a.c": code}, suite).score == 1


@pytest.mark.slow
def test_a_full_path_in_args_is_warned_of(work):
    data = work.write({"data.txt": "ok"}, "hw") / "data.txt"
    work.write({"a.sh": 'cat "$1"'})
    for reads, status in (([], 1), (["data.txt"], 0)):
        cases = [{"args": [str(data)], "stdout": "ok"}]
        work.suite({"languages": {"shell": {"reads": reads}}, "cases": cases})
        done = work.cli("check", "hw", "a.sh")
        assert (done.returncode, done.stderr.count("suite.yaml:1: this case")) == (status, status)


def test_the_bundled_answers_are_hidden_even_where_python_is_installed(work):
    code = f"import os; print(os.path.exists({str(ROOT / 'cases/bridge-hands/suite.yaml')!r}))"
    code += f"; open({str(ROOT / 'README.md')!r})"
    suite = {"languages": {"python": {"reads": str(ROOT)}}, "cases": [{"stdout": "False"}]}
    assert work.grade({"a.py": code}, suite).score == 1


@pytest.mark.slow
@pytest.mark.parametrize("setting", ["root", "root container"])
def test_roots_own_secrets_in_etc_are_hidden(work, setting):
    if not os.path.exists("/etc/shadow"):
        unavailable("there is no /etc/shadow")
    script = "id -u | grep -qvx 0 && : < /etc/passwd && ! (: < /etc/shadow) && echo ok"
    work.grade_class({"a.sh": script}, setting=setting)
    assert work.scores() == {"a": 1}


@pytest.mark.slow
@pytest.mark.parametrize("setting", ["root", "ordinary", "ordinary no-mounts", "portable"])
def test_links_that_a_build_or_a_run_leaves_are_not_followed(work, setting):
    outside = work.write({"keep/file": "424242"}, "outside")
    (outside / "keep").chmod(0o500)
    links = f"ln -sfn {outside} folder; ln -sf {outside}/keep/file file; mkfifo pipe$$"
    swap = f'here=$PWD; cd ..; mv "$here" gone; ln -s {outside} "$here"'
    languages = {
        "shell": {"build": ["sh", "-c", links]},
        "swapped": {"extensions": [".x"], "build": ["sh", "-c", swap], "run": "ls -R"},
    }
    files = {"a.sh": f"test -L file -a -L folder && echo ok; {links}; {swap}", "b.x": "x"}
    before = snapshot(outside)
    suite = {"languages": languages, "cases": [{"stdout": "ok"}] * 2}
    work.grade_class(files, suite, *flags(setting != "portable"), setting=setting)
    assert work.scores() == {"a": 2, "b": 0}
    assert outputs(work, "b") == [".:", ".:"]
    assert snapshot(outside) == before
    assert (outside / "keep").stat().st_mode & 0o777 == 0o500


@pytest.mark.slow
def test_a_class_entry_that_is_a_link_to_anothers_files_is_not_followed(work):
    work.write({"hw/solution.py": OK, "class/honest.py": OK, "inbox/x.py": OK, "key": "424242 !"})
    targets = ["../hw/solution.py", "honest.py", "../key", "../inbox/x.py"]
    for name, target in zip(("reference", "neighbour", "key", "gathered"), targets, strict=True):
        (work.folder / f"class/{name}.py").symlink_to(target)
    done = work.grade_class({}, EXPECTS_OK | {"reference": "solution.py"})
    graded = {name for name, each in work.submissions().items() if each["complete"]}
    assert (done.returncode, graded) == (3, {"honest", "gathered"})
    assert "424242" not in work.read("out/results.json")


@pytest.mark.slow
@pytest.mark.parametrize("setting", ["root", "ordinary", "root container", "ordinary no-mounts"])
@pytest.mark.parametrize("number", [None, signal.SIGINT, signal.SIGKILL])
def test_a_detached_process_does_not_outlive_the_grader(work, setting, number):
    mark = f"99.{secrets.randbelow(10**9)}"
    script = f"(trap '' TERM HUP INT; setsid sleep {mark} <&- >&- 2>&- &); "
    script += f"sleep {60 if number else 1}; echo ok"
    work.suite(EXPECTS_OK | {"limits": {"time": "99s"}})
    work.write({"a.sh": script}, "class")
    command = work.command("grade", "hw", "class", setting=setting)
    env = os.environ | {"TMPDIR": str(work.write({"file": ""}, "tmp"))}
    with subprocess.Popen(command, cwd=work.folder, env=env) as grader:
        (detached,) = eventually(lambda: marked_processes(mark))
        if number:
            grader.send_signal(number)
    assert eventually(lambda: not is_alive(detached.pid), 10 if number == signal.SIGKILL else 0)


@pytest.mark.slow
@pytest.mark.parametrize(("setting", "confined"), WITH_AND_WITHOUT)
def test_a_program_that_kills_its_parent_does_not_stop_the_class(work, setting, confined):
    files = {"a.sh": "kill -9 $PPID $(ls /proc/$PPID/task); sleep 0.2; echo ok", "b.py": OK}
    done = work.grade_class(files, EXPECTS_OK, *flags(confined), setting=setting)
    assert (done.returncode, work.scores()) == (0 if confined else 3, {"a": confined, "b": 1})
