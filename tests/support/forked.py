"""Runs a command in a fork of a process that has the grader loaded, which halves its cost."""

import gc
import multiprocessing
import os
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from unittest import mock

import launch


def run(arguments, setting, folder, cwd, env):
    with tempfile.TemporaryDirectory() as scratch:
        outputs = Path(scratch, "stdout"), Path(scratch, "stderr")
        call = arguments, setting, folder, cwd, dict(env), outputs
        process = _server().Process(target=_become_the_grader, args=call)
        process.start()
        process.join(timeout=300)
        process.kill()
        texts = (path.read_text("utf-8") for path in outputs)
        return subprocess.CompletedProcess(arguments, process.exitcode, *texts)


@cache
def _server():
    from multiprocessing import forkserver

    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["forked"])
    with mock.patch.dict(os.environ, PYTHONPATH=str(Path(__file__).parent), PRELOAD_GRADER="1"):
        forkserver.ensure_running()
    return context


def _become_the_grader(arguments, setting, folder, cwd, env, outputs):
    for descriptor, path in enumerate((os.devnull, *outputs)):
        opened = os.open(path, os.O_RDWR | os.O_CREAT)
        os.dup2(opened, descriptor)
        os.close(opened)
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    sys.argv, tempfile.tempdir = ["grader", *arguments], None
    sys.exit(launch.main(setting.split(), folder))


if os.environ.get("PRELOAD_GRADER"):
    import grader.cli.check
    import grader.cli.export
    import grader.cli.grade
    import grader.cli.verify  # noqa: F401
    from grader.report import templating

    for name in templating.environment().list_templates(["html", "css"]):
        templating.environment().get_template(name)
    gc.freeze()
