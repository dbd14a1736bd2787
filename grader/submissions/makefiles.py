"""This module reads a Makefile just far enough to see how it builds a named program."""

import re

from grader.submissions.sources import SourceFile

_COMMENT_OR_RECIPE = re.compile(r"^\t.*|#.*|^\.PHONY\b.*", re.MULTILINE)
_RULE = re.compile(r"^([^:=\n]+):(?!=)", re.MULTILINE)
_ASSIGNMENT = re.compile(r"^[ \t]*\w+[ \t]*[:?+]?=(.*)", re.MULTILINE)


def target_for(makefile: SourceFile, name: str) -> str:
    """Return the target that makes the executable `name`, as the Makefile spells it, or ""."""
    text = _COMMENT_OR_RECIPE.sub("", makefile.text.replace("\\\n", " "))
    word = re.compile(rf"(?:\w[\w.-]*/)*{re.escape(name)}(?:\.out|\.exe)?", re.IGNORECASE)
    folder = (makefile.root / makefile.path).parent
    # A target may also be named in a variable, or be left to a pattern rule.
    for words in (*_RULE.findall(text), *_ASSIGNMENT.findall(text), text.replace(":", " ")):
        for target in filter(word.fullmatch, words.split()):
            if not (folder / target).is_dir():
                return str(target)
    return ""


def has_default_target(makefile: SourceFile) -> bool:
    """Return False if the Makefile has only settings and pattern rules."""
    rules = _RULE.findall(_COMMENT_OR_RECIPE.sub("", makefile.text))
    return any("%" not in rule and rule.strip() != "clean" for rule in rules)


def names_source(makefile: SourceFile, name: str) -> bool:
    """Return True if the Makefile expects a source file with this name."""
    return bool(re.search(rf"\b{re.escape(name)}\.(?:c|cc|cpp|cxx|o)\b", makefile.text, re.I))
