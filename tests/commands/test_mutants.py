"""This module tests which changes `grader verify --mutate` makes to a program."""

from pathlib import Path

import pytest

from grader.commands.verify.mutants import mutants_of
from grader.core.languages import built_in


def changes(code, language):
    return [each.after for each in mutants_of(Path("a"), code, built_in()[language].syntax)]


def test_operators_constants_and_bounds_are_changed():
    assert changes("for i in range(n): t += a[i] > 0 and not b  # 1 + 1", "python") == [
        f"{line}  # 1 + 1"
        for line in (
            "for i in range(n - 1): t += a[i] > 0 and not b",
            "for i in range(n): t -= a[i] > 0 and not b",
            "for i in range(n): t += a[i] < 0 and not b",
            "for i in range(n): t += a[i] >= 0 and not b",
            "for i in range(n): t += a[i] > 1 and not b",
            "for i in range(n): t += a[i] > 0 or not b",
            "for i in range(n): t += a[i] > 0 and b",
        )
    ]


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("cpp", '#include <a/b.h>\nmap<int, vector<int>> m; char *p = q->r; cout << "1 + 1";'),
        ("java", "import java.util.*;\n/* a < b */ List<String> s = f(x -> -y, '+');"),
        ("python", "def f(*a, **k) -> int: return -x\nif __name__ == '__main__': f('a < 1')"),
    ],
)
def test_comments_strings_types_and_imports_are_left_alone(language, code):
    assert changes(code, language) == []
