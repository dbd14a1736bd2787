"""This module turns an instructor's pattern into an ast-grep rule that works in one language.

ast-grep parses a pattern as if it were a whole file. In C, it then takes `qsort($$$)` for a
declaration, and silently matches nothing. So each pattern is tried on an example of itself.
"""

import re
from functools import cache
from typing import Any

from grader.core.languages.grammars import grammar
from grader.core.syntax_tree import SyntaxTree, span_of


@cache
def rule_for(pattern: str, grammar_name: str) -> dict[str, Any] | None:
    """Return the rule that finds a pattern, or None if it is not valid in this language."""
    language = grammar(grammar_name)
    example = re.sub(r"(?<=\{)\s*\$\$\$[A-Z_\d]*", "", pattern)
    example = re.sub(r"\$+[A-Z_][A-Z_\d]*|\$\$\$", "x", example)
    for context in (*language.pattern_contexts, "%s"):
        tree, start = SyntaxTree(context % example, language), context.index("%s")
        if tree.matching({"any": [{"kind": "ERROR"}, {"regex": "^$"}]}):
            continue
        place = (start, start + len(example))
        nodes = [node for node in tree.matching({"regex": "."}) if span_of(node)[:2] == place]
        if not (nodes := [node for node in nodes if node.is_named() and node.parent()]):
            continue
        rule = {"pattern": {"context": context % pattern, "selector": nodes[-1].kind()}}
        try:
            if any(span_of(node)[:2] == place for node in tree.matching(rule)):
                return rule
        except RuntimeError:
            continue
    return None
