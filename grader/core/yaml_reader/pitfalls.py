"""This module catches text that YAML would silently change, and explains YAML's syntax errors."""

import re

import yaml

from grader.core.errors import UserError
from grader.core.yaml_reader.source import Source

_HEADER = re.compile(r"[|>]([-+0-9]*)")
_COMMENTS = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]*(?:#.*)?")
_END_OF_ITEM = re.compile(r"\s*[,}]")
_FIX_WITH_INDENT_DIGIT = (
    'Write "|2" in place of "|", and indent the block so that its left edge is two spaces '
    "further in than the key. Spaces beyond that edge are then kept as text."
)
_FIX_WITH_QUOTES = (
    "Put the text in single quotes, or in a block: a | after the key, then indented lines."
)


def strips_newline(source: Source, start: int) -> bool:
    """Return True if the block that starts here has a `-` in its header, as in `|-`."""
    header = _HEADER.search(source.text, start)
    return header is not None and "-" in header[1]


def check_tag(source: Source, start: int, tag: str) -> None:
    """Refuse a YAML tag, which is usually text that happens to start with `!`."""
    if tag.removeprefix("tag:yaml.org,2002:") not in ("str", "map", "seq"):
        raise source.error(
            start, "YAML reads a word that starts with ! as a tag.", _FIX_WITH_QUOTES
        )


def check_block(source: Source, key_start: int, start: int, end: int) -> None:
    """Refuse rows of # that are indented less than a block, which YAML drops as comments."""
    key_column = key_start - source.line_start(key_start)
    comments = _COMMENTS.match(source.text, end)
    if not comments or "#" not in comments[0]:
        return
    last_row = source.line_from(source.line_start(end - 1))
    offset = source.line_start(end)
    for row in source.text[offset : comments.end()].split("\n"):
        continues_picture = offset == end and _is_picture(last_row) and _is_picture(row)
        if row.strip() and (row.index("#") > key_column or continues_picture):
            raise source.error(
                offset,
                "this line is indented less than the first line of the block above it, "
                "so YAML would drop it as a comment.",
                f"{_FIX_WITH_INDENT_DIGIT} If it is a comment, move it left to the key's column.",
            )
        offset += len(row) + 1


def _is_picture(row: str) -> bool:
    return "#" in row and not row.strip("# ")


def check_plain(source: Source, key: str, key_start: int, start: int, end: int) -> None:
    """Refuse unquoted program text of which YAML would drop or join a part."""
    rest_of_line = source.line_from(end).lstrip(" \t")
    if rest_of_line.startswith("#") and (start == end or rest_of_line[1:2].strip()):
        fix = f"{_FIX_WITH_QUOTES} If it is a comment, move it to a line of its own."
        raise source.error(end, "YAML would drop the text from # on as a comment.", fix)
    if start == end:
        comments = _COMMENTS.match(source.text, end)
        rows = comments[0].split("\n")[1:] if comments else []
        if any(row.find("#") > key_start - source.line_start(key_start) for row in rows):
            cause = "YAML would drop the lines below this key as comments."
            raise source.error(key_start, cause, f'Write "{key}: |" to keep them as text.')
    elif "\n" in source.text[key_start:start] and "\n" in source.text[start:end]:
        cause = "YAML would join the lines below this key into one."
        raise source.error(key_start, cause, f'Write "{key}: |" to keep them apart.')


def check_comma(source: Source, previous_key: str, key_end: int) -> None:
    """Refuse text such as `{stdin: a, b}`, in which YAML takes b for a key with no value."""
    if _END_OF_ITEM.match(source.text, key_end):
        cause = f"between braces, a comma ends the text of {previous_key}."
        raise source.error(key_end, cause, "Put text that holds a comma in quotes.")


def syntax_error(source: Source, error: yaml.MarkedYAMLError) -> UserError:
    """Turn PyYAML's error into one that says the likely cause and how to fix it."""
    problem, context = error.problem or "", error.context or ""
    unfinished = "quoted scalar" in context or "flow" in context or "simple key" in context
    mark = error.context_mark if unfinished and "escape" not in problem else error.problem_mark
    offset = min(mark.index if mark else 0, len(source.text.rstrip("\n")))
    start = source.line_start(offset)
    line = source.line_from(start)
    indentation = line[: len(line) - len(line.lstrip())]
    if "\t" in indentation:
        fix = "Replace the tabs at the start of the line with spaces."
        if "block scalar" in context:
            fix += f" If a tab is part of the text: {_FIX_WITH_INDENT_DIGIT}"
        return source.error(offset, "this line is indented with a tab, which YAML forbids.", fix)
    if indentation.strip(" "):
        cause = "this line is indented with characters that only look like spaces."
        return source.error(offset, cause, "Type the indentation again with ordinary spaces.")
    for line_start in (start, source.line_start(max(start - 1, 0))):
        if re.match(r"[ -]*\w+:[^\S \t]", source.line_from(line_start)):
            cause = "the character after the colon only looks like a space."
            return source.error(line_start, cause, "Type it again as an ordinary space.")
    if _is_left_of_block(source.text[:start], len(indentation)):
        cause = "this line is indented less than the first line of the block above it."
        return source.error(offset, cause, _FIX_WITH_INDENT_DIGIT)
    if "escape" in problem:
        fix = "Use single quotes, between which a backslash is an ordinary character."
    elif unfinished:
        fix = "Check this line for a missing closing quote or bracket, or a key without its colon."
    elif "block mapping" in context or "block collection" in context:
        fix = "Line this up with the keys or items that it belongs with, and check its quotes."
    else:
        fix = (
            'Check the indentation. Does the text hold ": " or start with a symbol? '
            + _FIX_WITH_QUOTES
        )
    return source.error(offset, f"this is not valid YAML: {problem}.", fix)


def _is_left_of_block(before: str, indentation: int) -> bool:
    """Return True if the nearest line above that is indented less than this one opens a block."""
    for line in reversed(before.rsplit("\n", 1000)):
        content = line.lstrip(" -")
        if content and len(line) - len(content) < indentation:
            return re.search(r":\s+[|>][-+0-9]*\s*(#.*)?$", line) is not None
    return False
