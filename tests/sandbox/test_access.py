"""This module tests which paths a confined program may read, whatever links lead to them."""

import os
import tempfile
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from grader.sandbox import access

FOLDERS = ["a", "b", "a/a", "a/b", "b/a", "a/a/a", "a/a/b"]
some_folders = st.sets(st.sampled_from(FOLDERS))


@given(some_folders, some_folders, st.booleans())
def test_nearest_listed_folder_decides_and_private_wins_a_tie(needed, private, by_links):
    with tempfile.TemporaryDirectory() as name:
        root = Path(name).resolve()
        spellings = {}
        for number, folder in enumerate(FOLDERS):
            (root / folder).mkdir()
            (root / f"link{number}").symlink_to(f"a/../{folder}")
            (root / f"a/chain{number}").symlink_to(root / f"link{number}")
            spellings[folder] = root / (f"a/chain{number}" if by_links else folder)
        allowed = access.access_to(
            *(frozenset(spellings[each] for each in chosen) for chosen in (needed, private))
        )
        for folder in FOLDERS:
            above = [each for each in needed | private if Path(folder).is_relative_to(each)]
            expected = bool(above) and max(above, key=len) not in private
            assert access.may_read(allowed, spellings[folder] / "file") == expected
        assert all(str(path) == os.path.realpath(path) for path in allowed.readable)


def test_a_course_under_a_system_folder_is_hidden_whole(work, monkeypatch):
    opt = work.write(dict.fromkeys(["course/hw/x", "course/old/x", "course/lib/x", "tool/x"], ""))
    monkeypatch.setattr(access, "_PROJECT_PARENTS", (str(opt),))
    allowed = access.access_to(frozenset({opt, opt / "course/lib"}), frozenset({opt / "course/hw"}))
    assert {x for x in opt.rglob("x") if access.may_read(allowed, x)} == {
        opt / "course/lib/x",
        opt / "tool/x",
    }
