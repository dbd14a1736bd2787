"""This module types the command that repeats a case into real shells."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from harness import EXPECTS_OK, OK, ROOT, unavailable

from grader.commands.check import only_cases
from grader.report.redact import case_command

NAMES = [
    *("one hand", "it's (a) case", "a<b & c|d; e^f", "Größe 大", "007", "1e3", "1kb", "a,b", "a*"),
    *("$HOME", "%PATH%", "wow!!", 'say "hi"', "a`b", "back\\", "-x", "--%", "@a", "~", "#1"),
    *("two  spaces", "\u201cquoted\u201d", "/root", "x[0] = {1}", "long " * 20 + "name"),
]
PATHS = ["my work/a.py", "Sam's (1) & co.py", "-a.py", "Größe.py", "$a 100%!.py", "@a,b.py"]
SHELLS = {
    "sh": ["sh"],
    "bash": ["bash", "--norc", "-i"],  # Only an interactive one expands "!".
    "pwsh": [shutil.which("pwsh") or ROOT / ".venv/pwsh/bin/pwsh", "-NoProfile", "-Command", "-"],
}


@pytest.mark.parametrize("shell", SHELLS)
def test_each_shell_passes_on_the_case_and_the_path(work, shell):
    if not shutil.which(SHELLS[shell][0]):
        unavailable(f"{shell} is not installed")
    suite = work.load({"cases": [{"name": name, "stdout": "ok"} for name in NAMES]})
    echo = f"#!{sys.executable} -IS\nimport json, sys\n"
    echo += "print(json.dumps(sys.argv[1:]), file=open('arguments', 'a'))"
    (work.write({"grader": echo, "a b": ""}) / "grader").chmod(0o755)
    commands = [case_command(".", ".", name) for name in NAMES]
    assert max(map(len, commands)) < 64
    commands += [case_command(".", path, "one hand") for path in PATHS]
    env = os.environ | {
        "PATH": f"{work.folder}:{os.defpath}",
        "HOME": work.folder,
        "LANG": "C.UTF-8",
    }
    env |= {
        "LC_ALL": "C.UTF-8",
        "POWERSHELL_TELEMETRY_OPTOUT": "1",
        "POWERSHELL_UPDATECHECK": "Off",
    }
    script = "".join(f"{command}\n" for command in commands).encode()
    subprocess.run(SHELLS[shell], input=script, cwd=work.folder, env=env, start_new_session=True)
    received = list(map(json.loads, work.read("arguments").splitlines()))
    for name, (*start, case) in zip(NAMES, received[: len(NAMES)], strict=True):
        assert start == ["check", "--case"]
        assert [each.name for each in only_cases(suite, [case]).cases] == [name]
    assert [os.path.normpath(each[2]) for each in received[len(NAMES) :]] == PATHS


def test_a_students_page_has_a_command_for_their_pack_and_staff_get_their_own(work):
    cases = [{"stdout": "ok", "hidden": True}, {"name": "costs $1", "stdout": "ok"}]
    work.grade_class({"sam.py": "print('no')"}, {"cases": cases})
    command = case_command(".", ".", "costs $1")
    assert f">{command}<" in work.read("out/students/sam.html")
    assert ">grader check hw class/sam.py --case id-" in work.read("out/staff/sam.html")
    work.cli("export", "student", "hw", "-o", "pack")
    work.write({"mine.py": OK}, "pack")
    assert "1 of 1 case passed" in work.cli(*command.split()[1:], cwd="pack").stdout


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("", 1, "hw: hw"),
        ("a.py", 0, "hw: a "),
        ("mine", 0, "hw: mine "),
        ("a.query", 0, "hw: a "),
        ("lost.py", 2, "lost.py: there is no such file"),
        ("other.json a.py", 0, "other: a "),
        ("other.json", 1, "other: hw"),
        ("inner", 1, "inner: hw"),
        ("homework", 2, "write a dot in place of"),
    ],
)
def test_the_suite_may_be_left_out_in_its_own_folder(work, arguments, status, words):
    languages = {"python": {}, "query": {"extensions": [".query"], "run": "cat {main}"}}
    work.suite(EXPECTS_OK | {"languages": languages})
    files = {"a.py": OK, "mine/b.py": OK, "a.query": "ok", "main.py": "print('no')"}
    other = json.dumps(EXPECTS_OK)
    work.write(files | {"other.json": other, "inner/suite.yaml": other}, "hw")
    done = work.cli("check", *arguments.split(), cwd="hw")
    assert done.returncode == status
    assert words in done.stdout + done.stderr
