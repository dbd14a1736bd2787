"""A small class with a manual case, and a way to serve it, for the tests of marking."""

import json
import signal
import subprocess
import urllib.error
import urllib.request
import uuid
from contextlib import contextmanager

from harness import GRADER

RUBRIC = {"Unclear names": -1, "Repeated code": -2}
CLASS = {
    "ann.py": "# by Ann\nword = 'ok'\nprint(word)\n",
    "bob.py": "x = []\nprint(x[0])\n",
    "cy.py": "def (\n",
}


def suite_with(rubric=RUBRIC, points=5, **keys):
    design = {"name": "design", "manual": True, "points": points, "rubric": rubric}
    return {"cases": [{"name": "one", "stdout": "ok\n", "points": 2}, design], **keys}


def designs(work):
    """Return each student's points for design, or None if there are none yet."""
    cases = {name: each["cases"][-1] for name, each in work.submissions().items()}
    return {n: None if c["verdict"] == "unmarked" else c["score"] for n, c in cases.items()}


class Server:
    def __init__(self, work):
        self.process = subprocess.Popen(
            [*GRADER, "review", "out"], cwd=work.folder, stdout=subprocess.PIPE, text=True
        )
        self.process.stdout.readline()
        self.url = self.process.stdout.readline().strip()

    def request(self, url, data=None, **headers):
        """Return the status and the text of the answer. No proxy is asked."""
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with opener.open(urllib.request.Request(url, data, headers)) as answer:
                return answer.status, answer.read().decode()
        except urllib.error.HTTPError as error:
            return error.code, error.read().decode()

    def get(self, path):
        return json.loads(self.request(self.url + path)[1])

    def edit(self, kind, student=None, **keys):
        """Make one edit as the page would, and return the refusals."""
        if student:
            keys |= {"student": student, "files": self.get(f"student?id={student}")["files"]}
        edits = [[str(uuid.uuid4()), {"type": kind, "case": "design", **keys}]]
        body = json.dumps({"key": self.get("state")["key"], "edits": edits}).encode()
        return json.loads(self.request(self.url + "edits", body)[1])["refusals"]

    def stop(self, how=signal.SIGINT):
        self.process.send_signal(how)
        self.process.communicate(timeout=60)
        return self.process.returncode


@contextmanager
def serving(work):
    server = Server(work)
    try:
        yield server
    finally:
        if server.process.returncode is None:
            assert server.stop() == 0
