"""Every key of the release's suite schema is still there, with the same constraints."""

import pytest
from harness import ROOT
from recorded import STORED, read_json, run


def constraints(node, schema, path=()):
    """Yield the path and the constraints of each part of a schema, with references followed."""
    if "$ref" in node:
        node = schema["definitions"][node["$ref"].rpartition("/")[2]]
    own = {}
    for keyword, value in node.items():
        if keyword in ("description", "title", "definitions"):
            continue
        if keyword == "properties":
            for key, each in value.items():
                yield from constraints(each, schema, (*path, f".{key}"))
        elif keyword in ("anyOf", "allOf", "oneOf"):
            own[keyword] = len(value)
            for place, each in enumerate(value):
                yield from constraints(each, schema, (*path, f"<{keyword} {place}>"))
        elif isinstance(value, dict):
            own[keyword] = "a schema"
            yield from constraints(value, schema, (*path, f"<{keyword}>"))
        else:
            own[keyword] = sorted(value, key=str) if isinstance(value, list) else value
    yield "".join(path), own


@pytest.mark.parametrize("source", ["init", "docs"])
def test_the_schema_keeps_every_key_and_constraint(tmp_path, source):
    if source == "init":
        run(tmp_path, "init", "hw")
    folder = tmp_path / "hw" if source == "init" else ROOT / "docs"
    new, old = (read_json(each / "suite.schema.json") for each in (folder, STORED))
    ours, theirs = dict(constraints(new, new)), dict(constraints(old, old))
    assert {path: ours.get(path) for path in theirs} == theirs
