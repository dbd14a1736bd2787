"""Runs the grader, and compares what it writes with what commit fd14821 wrote.

A result is split in two. Its facts are compared with a file in compat/stored/facts, which nothing
here can write. Its wording is compared with a file in compat/wording, set by UPDATE_WORDING=1.
"""

import hashlib
import json
import os
import re
from functools import cache
from pathlib import Path

from harness import Workspace

COMPAT = Path(__file__).resolve().parents[1] / "compat"
STORED = COMPAT / "stored"
WORDING = "<wording>"
VARIES = "<varies>"

_FROM_THE_SUITE = ("hint", "known_mistake", "checker_message", "judge_message")
_LONGEST_TEXT = 100
_ENVIRONMENT = {"COLUMNS": "100", "NO_COLOR": "1", "GITHUB_ACTIONS": ""}


def run(folder, *arguments, status=0):
    """Run `grader ARGUMENTS` in the folder, and return what it printed."""
    done = Workspace(folder).cli(*arguments, env=_ENVIRONMENT)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def read_json(path):
    """Return the data in a JSON file."""
    return json.loads(path.read_bytes())


def hints(submission):
    """Return the hints of known mistakes that a submission got, by the name of the case."""
    given = {
        case["name"]: [
            each["message"] for each in case["findings"] if each["kind"] == "known_mistake"
        ]
        for case in submission["cases"]
    }
    return {name: messages for name, messages in given.items() if messages}


def assert_facts(name, results):
    """Assert that a results.json has the facts in stored/facts/NAME.json.

    A key that the release did not have is passed over, since the format may grow.
    """
    due = read_json(STORED / f"facts/{name}.json")
    found = _without_new_keys(facts_of(results))
    assert [each["id"] for each in found["submissions"]] == [
        each["id"] for each in due["submissions"]
    ]
    for ours, theirs in zip(found["submissions"], due["submissions"], strict=True):
        for our_case, their_case in zip(ours["cases"], theirs["cases"], strict=True):
            assert our_case == their_case, ours["id"]
        assert ours == theirs
    assert found == due


def assert_wording(name, text):
    """Assert that the text is that of wording/NAME.txt, or write it there if that is asked for."""
    path = COMPAT / f"wording/{name}.txt"
    if os.environ.get("UPDATE_WORDING") == "1":
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode())
    assert text == path.read_text("utf-8"), (
        "If only the wording changed, see tests/compat/README.md."
    )


def facts_of(results):
    """Return a results.json with a mark in place of all that is wording, or varies by machine."""
    facts = results | {
        "isolation": VARIES,
        "work": dict.fromkeys(results["work"], VARIES),
        "notes": [WORDING for _ in results["notes"]],
        "submissions": [_submission_facts(each) for each in results["submissions"]],
        "clusters": [each | {"summary": WORDING} for each in results["clusters"]],
    }
    if gradebook := results.get("gradebook"):
        facts["gradebook"] = gradebook | {
            key: [each | {"reason": WORDING} for each in gradebook[key]]
            for key in ("unmatched", "left_alone", "replaced")
        }
    return facts


def wording_of(results):
    """Return the grader's own sentences in a results.json, each once for each submission."""
    lines = [f"note: {note}" for note in results["notes"]]
    lines += [f"cluster: {each['summary']}" for each in results["clusters"]]
    for submission in results["submissions"]:
        said = [f"note: {note}" for note in submission["notes"]]
        said += [f"{each['kind']}: {each['reason']}" for each in submission.get("adjustments", ())]
        said += [
            f"{finding['kind']}: {without_tool_wording(finding['message'])}"
            for case in submission["cases"]
            for finding in case["findings"]
            if not _is_from_the_suite(finding, case)
        ]
        lines += [submission["id"], *(f"  {each}" for each in dict.fromkeys(said))]
    return "\n".join(lines) + "\n"


def without_tool_wording(message):
    """Return a message less what it quotes from Python or a compiler, which varies by version."""
    message = re.sub(r"\((\w+Error): .*\)", rf"(\1: {VARIES})", message)
    return re.sub(r"expected [‘'];[’'][^.]*", VARIES, message)  # noqa: RUF001


def _submission_facts(submission):
    facts = submission | {
        "notes": [WORDING for _ in submission["notes"]],
        "cases": [_case_facts(each) for each in submission["cases"]],
    }
    if "build_log" in submission:
        facts["build_log"] = VARIES
    if "adjustments" in submission:
        facts["adjustments"] = [each | {"reason": WORDING} for each in submission["adjustments"]]
    return facts


def _case_facts(case):
    """Return one line for the keys that every case has, followed by any that it has besides."""
    rest = dict(case)
    name, verdict, score, most = map(rest.pop, ("name", "verdict", "score", "max_score"))
    findings = [_finding_facts(each, case) for each in rest.pop("findings")]
    for key in rest.keys() & {"evidence", "counterexample"}:
        rest[key] = _evidence_facts(rest[key], verdict)
    return {"case": " | ".join([name, verdict, f"{score!r}/{most!r}", *findings]), **rest}


def _finding_facts(finding, case):
    """Return a finding's kind, with the suite's own text or else the lines that it names."""
    if _is_from_the_suite(finding, case):
        return f"{finding['kind']}: {finding['message']}"
    lines = re.findall(r"(?:\b[Ll]ines? |\.(?:py|c|cpp|java|js):)(\d+)", finding["message"])
    return " @".join([finding["kind"], *sorted(set(lines), key=int)])


def _is_from_the_suite(finding, case):
    """Tell whether the suite's author wrote it all. Of a file, the grader says which one it is."""
    if finding["kind"] == "checker_message" and "output_files" in case.get("evidence", ()):
        return False
    return finding["kind"] in _FROM_THE_SUITE


def _evidence_facts(evidence, verdict):
    facts = dict(evidence)
    if "Traceback (most recent call last)" in evidence["stderr"]:
        facts["stderr"] = f"{VARIES} {evidence['stderr'].splitlines()[-1].partition(':')[0]}"
    if turns := evidence.get("conversation"):
        # A program that is rejected may or may not see its input end before it is stopped.
        if verdict == "wrong_output":
            facts["stderr"] = VARIES
        said = [f"{each['kind']}: {each['text']}" for each in turns if each["kind"] != "aside"]
        # The remark that the input ends takes the place of one of a long conversation's last turns.
        gap = next((i for i, each in enumerate(turns) if each["text"].startswith("[…")), None)
        if gap is not None:
            said = said[:gap] + said[-20:]
        facts["conversation"] = "|".join(said)
    for key in facts.keys() & {"files", "output_files"}:
        facts[key] = [[name, content] for name, content in facts[key].items()]
    return _shortened(facts)


def _shortened(value):
    """Return the data with each long text replaced by its start and its digest."""
    if isinstance(value, dict):
        return {key: _shortened(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_shortened(each) for each in value]
    if not isinstance(value, str):
        return value
    text = re.sub(r"\[… .*? …\]", "[…]", value)
    if len(text) <= _LONGEST_TEXT:
        return text
    return f"{text[:20]}… #{hashlib.sha256(text.encode()).hexdigest()[:12]}"


def _without_new_keys(value, parent=""):
    if isinstance(value, list):
        return [_without_new_keys(each, parent) for each in value]
    if not isinstance(value, dict):
        return value
    kept = (key for key in value if (parent, key) in _keys_of_the_release())
    return {key: _without_new_keys(value[key], key) for key in kept}


@cache
def _keys_of_the_release():
    """Return each key in the stored facts, with the key that it stands under."""

    def keys(value, parent):
        if isinstance(value, list):
            for each in value:
                yield from keys(each, parent)
        elif isinstance(value, dict):
            for key, each in value.items():
                yield parent, key
                yield from keys(each, key)

    return {pair for path in STORED.glob("facts/*.json") for pair in keys(read_json(path), "")}
