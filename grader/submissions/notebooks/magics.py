"""This module rewrites IPython's additions to Python, so that each line keeps its number."""

import re

_CELL_MAGIC = re.compile(r"(\s*)%%(\w+)(.*)")
_PYTHON_BODY = ("time", "capture", "prun")
_FILE_ARGUMENTS = re.compile(r"""\s*(-a |--append )?\s*["']?(.*?)["']?\s*""")
_LINE_MAGIC = re.compile(
    r"""(?P<indent>[ \t]*)(?:
        (?P<target>[\w.,\[\]() \t]+=[ \t]*)?
        (?:%(?:time|prun)[ \t]+(?P<timed>[^-\s].*)|(?:!(?!=)|%(?=[A-Za-z%]))(?P<command>.*))
        |\?.*|[\w.*]+\?\??[ \t]*
        |(?:pip3?|conda)[ \t]+(?:un)?install[ \t].*
    )""",
    re.VERBOSE,
)
_TOKEN = re.compile(r"""\\.?|"{3}|'{3}|["'#()\[\]{}]""")


def as_python(cell: str) -> str:
    """Return a cell's code as plain Python. Shell commands and most magics then do nothing."""
    cell = re.sub(r"\r\n?", "\n", cell).replace("\0", "")
    if magic := _CELL_MAGIC.match(cell):
        head, body = f"{magic[1]}# %%{magic[2]}", cell[magic.end() :]
        if magic[2] in _PYTHON_BODY:
            return head + as_python(body)
        if magic[2] in ("writefile", "file"):
            return "\n" * magic[1].count("\n") + _writing(magic[3], body[1:])
        return head
    if indent := re.match(r"(?:[ \t]*\n)*([ \t]+)\S", cell):  # IPython lets a cell be indented.
        cell = re.sub(f"(?m)^{indent[1]}", "", cell)
    scanner, lines, is_in_magic = _Scanner(), [], False
    for line in cell.split("\n"):
        found = _LINE_MAGIC.fullmatch(line) if scanner.is_between_statements else None
        if is_in_magic or (found and not found["timed"]):
            lines.append("" if is_in_magic or not found else _without_effect(found))
            is_in_magic = line.endswith("\\")
        else:
            lines.append(found.expand(r"\g<indent>\g<target>\g<timed>") if found else line)
            scanner.read(lines[-1])
    return "\n".join(lines)


def _without_effect(magic: re.Match[str]) -> str:
    return magic["indent"] + (f"{magic['target']}[]" if magic["target"] else "pass")


def _writing(arguments: str, text: str) -> str:
    """Return a statement that does what %%writefile does. Later cells may import that file."""
    found = _FILE_ARGUMENTS.fullmatch(arguments)
    assert found
    mode, text = "a" if found[1] else "w", text.removesuffix("\n") + "\n"
    return f"with open({found[2]!r}, {mode!r}, encoding='utf-8') as _: _.write({text!r})"


class _Scanner:
    """This follows strings and brackets from line to line. Inside them, % and ! are no magics."""

    def __init__(self) -> None:
        self._quote, self._depth, self._is_continued = "", 0, False

    @property
    def is_between_statements(self) -> bool:
        return not (self._quote or self._depth or self._is_continued)

    def read(self, line: str) -> None:
        self._is_continued, position = False, 0
        while found := _TOKEN.search(line, position):
            token, position = found[0], found.end()
            if token == "\\":
                self._is_continued = True
            elif self._quote:
                if token.startswith(self._quote):
                    self._quote, position = "", found.start() + len(self._quote)
            elif token == "#":
                break
            elif token[0] in "\"'":
                self._quote = token
            else:
                self._depth = max(0, self._depth + (token in "([{") - (token in ")]}"))
        if len(self._quote) == 1 and not self._is_continued:
            self._quote = ""
