"""This module rewrites the errors of Apple's linkers in the words of the GNU linker.

All that reads a build's log then needs to know one wording, and a student with a Mac gets the
message that the instructor gets. It covers ld64, and the linker of Xcode 15 and later.
"""

import re

_UNDEFINED = re.compile(
    r"^(?:Undefined symbols for architecture \w+|ld: Undefined symbols):\n((?: .*\n)+)"
    r"(?:ld: symbol\(s\) not found.*\n)?",
    re.M,
)
_SYMBOL = re.compile(r'^  "?(\S.*?)"?, referenced from:\n((?:   .*\n)*)', re.M)
_USER = re.compile(r"^ +(\S.*) in \S.*\.o\)?$", re.M)
_DUPLICATE = re.compile(r"^duplicate symbol '?(.+?)'? in:\n(?: .*\n)*", re.M)
_LIBRARY = re.compile(r"^ld: library (?:not found for -l(\S+)|'(.+)' not found)$", re.M)
# Xcode 15 warns of this in every build whose flags have -lm, which the grader adds too.
_HARMLESS = re.compile(r"^ld: warning: ignoring duplicate libraries.*\n", re.M)


def in_gnu_wording(log: str) -> str:
    """Return a build's log with each error of Apple's linker as the GNU linker words it."""
    log = _UNDEFINED.sub(lambda block: _references(block[1]) or block[0], log)
    log = _DUPLICATE.sub(lambda found: f"ld: multiple definition of `{_name(found[1])}'\n", log)
    return _HARMLESS.sub("", _LIBRARY.sub(r"ld: cannot find -l\1\2", log))


def _references(block: str) -> str:
    lines = []
    for symbol, users in _SYMBOL.findall(block):
        places = [f"ld: in function `{_name(user)}':\n" for user in _USER.findall(users)]
        error = f"undefined reference to `{_name(symbol)}'\n"
        lines += [place + error for place in dict.fromkeys(places or [""])]
    return "".join(lines)


def _name(symbol: str) -> str:
    """Return a symbol's name in the source. On macOS, a name in C gets an underscore in front."""
    return symbol[1:] if re.fullmatch(r"_\w+", symbol) else symbol
