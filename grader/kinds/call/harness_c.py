"""This module writes the harness that makes calls in C or C++.

The harness includes the files that define the called names, as text. So a function needs no header
and may be static or a template, and its true type is always known. Other files are linked.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from grader.core.build import Harness
from grader.core.encoding import decode, encode
from grader.core.languages import built_in
from grader.kinds.call.code import CallCode, blank, outline, with_names
from grader.kinds.call.dialects import CPP, Dialect
from grader.kinds.call.driver import FOLDER, driver_source

_FUNCTION = r"(?<![\w:~])(\w+)\s*\(\s*\)\s*(?:[^;{}()]*|(?:\w[^;{}()]*;\s*)+)\{"
_OTHER_NAMES = (
    r"\b(?:struct|class|union|enum|namespace)\s+(\w+)[^;{}()]*\{"
    r"|(?<![\w:])(\w+)\s*(?:\[[^\]]*\]\s*)*[;=,]"
)
_MAIN = re.compile(
    r"(?:\b(?:int|void|auto|signed|int32_t)\s+)?(__attribute__\(\s*\)\s*)?\bmain\s*\("
)
# The compiler checks such a function, but drops it. So what only main calls need not exist.
_DROPPED = "static __inline__ __attribute__((unused)) "
_INCLUDE = re.compile(r"^[ \t]*#[ \t]*include\b.*", re.MULTILINE)
# A call gets a standard header only if it uses one of these names, and the student defines none.
_C_HEADERS = {
    "stddef.h": "NULL|size_t",
    "stdbool.h": "bool|true|false",
    "stdint.h": r"u?int\d+_t|U?INT\d+_M..",
    "limits.h": "U?(INT|LL?ONG|CHAR)_M(IN|AX)",
    "stdio.h": "(f|s|sn)?(printf|scanf)|f?puts|putchar|f(open|close|gets)|FILE|std(in|out|err)",
    "stdlib.h": "(m|c|re)alloc|free|l?abs|ato[ifl]|qsort|s?rand|exit",
    "string.h": "str(n?(cpy|cmp|cat)|len|dup|r?chr|str)|mem(cpy|set|cmp|move)",
    "math.h": "fabs|sqrt|pow|floor|ceil|round|is(nan|inf)|NAN|INFINITY|M_PI",
    "ctype.h": "to(upper|lower)|is(alpha|digit|upper|lower|space)",
    "assert.h": "assert",
}
_CPP_HEADERS = {
    **{name: name for name in ("vector", "array", "deque", "list", "stack", "string_view")},
    **{name: f"{name}|multi{name}" for name in ("map", "set")},
    **{name: name for name in ("unordered_map", "unordered_set")},
    "string": "string|to_string",
    "queue": "(priority_)?queue",
    "optional": "optional|nullopt",
    "utility": "(make_)?pair|move",
    "tuple": "(make_)?tuple|tie",
    "memory": "(unique|shared)_ptr|make_(unique|shared)",
    "functional": "function|greater|less",
    "algorithm": "sort|reverse|find|count|equal|is_sorted|m(in|ax)(_element)?",
    "numeric": "accumulate|iota",
    "iostream": "cout|cin|cerr|endl",
    "sstream": "[io]?stringstream",
}
_C_ERRORS = ("implicit-function-declaration", "int-conversion", "incompatible-pointer-types")
_IGNORED = (
    *("pragmas", "unknown-warning-option", "pedantic", "shadow"),
    *("unused-variable", "unused-value", "unused-but-set-variable"),
)


class _File:
    """This is one of the program's sources or headers."""

    def __init__(self, path: Path, content: bytes) -> None:
        self.path, self.text = path, decode(content)
        self.is_header = path.suffix.lower() in built_in()["cpp"].headers
        self.code = blank(self.text)
        self.macros = set(re.findall(r"^[ \t]*#[ \t]*define[ \t]+(\w+)", self.code, re.M))
        directive = re.compile(r"^[ \t]*#(?:.*\\\n)*.*", re.M)
        self.top = outline(directive.sub(lambda found: " " * len(found[0]), self.code))
        top = re.sub(r"\s+", " ", self.top)
        self.functions = set(re.findall(_FUNCTION, top))
        self.statics = set(re.findall(r"\bstatic [^;{}()=[]*?(\w+) ?(?:\( ?\) ?\{|[=;[])", top))
        top = re.sub(r"\bextern [^;{}\"]*;", "", top)
        constants = ",".join(re.findall(r"\benum\b[\w\s]*\{([^}]*)", self.code))
        others = (
            name for names in re.findall(_OTHER_NAMES, f"{top};{constants};") for name in names
        )
        self.names = {*self.functions, *self.macros, *others} - {"", "main"}
        self.exports = self.functions - self.statics - {"main"}
        quoted = re.findall(r'include[ \t]*"(.*?)"', "\n".join(_INCLUDE.findall(self.text)))
        self.includes = {Path(name).name for name in quoted} - {path.name}
        # A file with a main is linked only if another file needs something that it offers.
        owners = re.findall(r"(\w+)::~?\w+ ?\( ?\)[^;{}]*\{", top)
        self.offers = {*self.names - self.statics - self.macros, *owners}
        pattern = r"(\w+)\s*\(|\b(?:extern\b[^;()]*?|class\s+|struct\s+)(\w+)\s*[;[{]"
        self.needs = {one or other for one, other in re.findall(pattern, self.code)} - {"main"}
        self.needs -= self.functions

    def without_main(self) -> str:
        """Return the text with its main function turned into an unused one, on the same lines."""
        if "main" not in self.functions:
            return self.text
        text = self.text
        for found in reversed([*_MAIN.finditer(self.top)]):
            start, end = found.span()
            head = text[start:end].replace("__attribute__((weak))", "")
            # Only a real main may leave out its return.
            if body := re.compile(r"[^;{]*\{\s*\}").match(self.top, end):
                is_void = head.startswith("void")
                closing = "}" if is_void else "return 0; }"
                text = text[: body.end() - 1] + closing + text[body.end() :]
            text = text[:start] + _DROPPED + head + text[end:]
        return with_names(text, lambda name, called: "main_" if name == "main" and called else name)


class CHarness:
    """This class writes harnesses for one program in C or C++."""

    def __init__(self, parts: Mapping[Path, bytes], dialect: Dialect) -> None:
        self._files = [_File(path, content) for path, content in parts.items()]
        self._is_cpp, self._suffix = dialect is CPP, f".{dialect.name}"
        self.known = {name for file in self._files for name in file.names}

    def defines(self, name: str) -> bool:
        """Return True if the program seems to define the name, if only as a friend or a method."""
        body = rf"\b{re.escape(name)}\s*\((?:[^;{{}}()]|\([^;{{}}()]*\))*\)[\w\s]*\{{"
        return name in self.known or any(re.search(body, file.code) for file in self._files)

    def request(self, call: CallCode) -> str:
        """Return what the driver needs to know besides the call's number: nothing."""
        return ""

    def for_calls(self, calls: Mapping[int, CallCode]) -> Harness:
        """Return the harness that can make each of these calls, given its number."""
        included = self._defining(calls.values())
        # A static function may be meant for the calls of another build.
        lines = ['#pragma GCC diagnostic ignored "-Wunused-function"']
        lines += [*self._include(included), *self._headers_for(calls.values())]
        lines += [f'#pragma GCC diagnostic ignored "-W{name}"' for name in _IGNORED]
        if not self._is_cpp:
            lines += [f'#pragma GCC diagnostic error "-W{name}"' for name in _C_ERRORS]
        for number, call in calls.items():
            setup = self._qualified(_INCLUDE.sub("", call.setup), call)
            expression = self._qualified(call.expression, call)
            lines += [
                f'#line 1 "grader_call_{number}"',
                f"static void grader_call_{number}(void) {{",
                "using namespace std;" * self._is_cpp,
                f"{setup}\n;GRADER_CALL(({expression}\n));}}",
            ]
        cases = "".join(f"case {n}: grader_call_{n}(); break;\n" for n in calls)
        return self._harness(
            lines, f"switch (grader_start()) {{\n{cases}default: break; }}", included
        )

    def without_calls(self, calls: Sequence[CallCode]) -> Harness:
        """Return a harness that only compiles what the calls need, each source by itself."""
        needed = self._defining(calls)
        sources = [file for file in needed if not file.is_header]
        seen = {name for file in sources for name in file.includes}
        headers = [file for file in needed if file.is_header and file.path.name not in seen]
        return self._harness(list(self._include(headers)), "", headers, sources)

    def _harness(
        self, lines: list[str], main: str, included: list[_File], sources: Sequence[_File] = ()
    ) -> Harness:
        header, driver = ("caller.hpp", "caller.cpp") if self._is_cpp else ("caller.h", "caller.c")
        lines = [f'#include "{FOLDER}/{header}"', '#line 1 "grader"', *lines, '#line 1 "grader"']
        if self._is_cpp:
            lines += [
                "void grader_flush() {",
                "#if defined _GLIBCXX_IOSTREAM || defined _LIBCPP_IOSTREAM",
            ]
            lines += ["std::cout.flush();", "#endif", "}"]
        # Some programs define int as long long.
        lines.append(f"signed main(void) {{ {main} return 0; }}\n")
        # Code that is included from a system header is safe from the suite's strict flags.
        own = {
            f"grader_calls{self._suffix}": "\n".join(lines),
            f"grader_driver{self._suffix}": f'#include "{FOLDER}/{driver}"\n',
        }
        linked = self._linked(included, sources)
        edits = {file: file.without_main() for file in (*included, *linked)}
        # Two sources in one unit would read a header twice, and it may have no guard.
        for file in self._files if len(included) > 1 else ():
            if file.is_header or file in included:
                edits[file] = f"{edits.get(file, file.text)}\n#pragma once\n"
        drivers = dict.fromkeys(("caller.h", "caller.c", header, driver))
        return Harness(
            files=(
                *((name, encode(text)) for name, text in own.items()),
                *((f"{FOLDER}/{name}", driver_source(name)) for name in drivers),
            ),
            sources=(*own, *(file.path.as_posix() for file in linked)),
            edits=tuple((f.path.as_posix(), encode(t)) for f, t in edits.items() if t != f.text),
        )

    def _defining(self, calls: Iterable[CallCode]) -> list[_File]:
        """Return the files that define what the calls use, sources first."""
        found: dict[_File, None] = {}
        for name in sorted({name for call in calls for name in call.names}):
            files = [file for file in self._files if name in file.functions][:1]
            files = files or [file for file in self._files if name in file.names and file.is_header]
            files = files or [file for file in self._files if name in file.names][:1]
            found |= dict.fromkeys(files)
        found = found or dict.fromkeys(self._files[:1])
        for file in self._files:
            # A header may rely on what its source includes before it.
            is_beside = any(f.is_header and f.path.stem == file.path.stem for f in found)
            takes_in = any(f.exports and f.path.name in file.includes for f in found)
            if is_beside or (takes_in and "main" not in file.functions):
                found[file] = None
        inner = {name for file in found for name in file.includes}
        files = [file for file in found if file.is_header or file.path.name not in inner]
        return sorted(files, key=lambda file: (file.is_header, self._files.index(file)))

    def _linked(self, included: list[_File], sources: Sequence[_File]) -> list[_File]:
        """Return the sources to compile. A copy is left out, and so is a program of its own."""
        used = [*included, *sources]
        rest = [file for file in self._files if not (file.is_header or file in used)]
        headers = [file for file in self._files if file.is_header]
        for file in sorted(rest, key=lambda file: "main" in file.functions):
            defined = {name for each in used for name in each.exports}
            if "main" in file.functions:
                seen = {name for each in used for name in each.includes}
                users = (*used, *(each for each in headers if each.path.name in seen))
                own = {name for each in used if not each.is_header for name in each.offers}
                is_wanted = any(each.needs & file.offers - own for each in users)
            else:
                is_wanted = not (file.exports and file.exports <= defined)
            if is_wanted:
                used.append(file)
        inner = {name for file in (*used, *headers) for name in file.includes}
        return [file for file in used[len(included) :] if file.path.name not in inner]

    def _include(self, files: list[_File]) -> Iterable[str]:
        """Yield the lines that include the files. Private names that they share are kept apart."""
        for index, file in enumerate(files):
            earlier = [] if file.is_header else files[:index]
            shared = sorted({name for each in earlier for name in each.names & file.statics})
            yield from (
                f"#undef {name}" for e in earlier for name in sorted(e.macros & file.macros)
            )
            yield from (f"#define {name} {name}_{index}" for name in shared)
            yield f'#include "{file.path.as_posix()}"'
            yield from (f"#undef {name}" for name in shared)

    def _headers_for(self, calls: Iterable[CallCode]) -> Iterable[str]:
        text = "\n".join(call.text for call in calls)
        yield from dict.fromkeys(_INCLUDE.findall(text))
        words = set(re.findall(r"\w+", blank(text))) - self.known
        for header, pattern in _C_HEADERS.items():
            is_taken = any(re.fullmatch(pattern, name) for name in self.known)
            if any(re.fullmatch(pattern, word) for word in words) and not is_taken:
                yield f"#include <{header}>"
        for header, pattern in _CPP_HEADERS.items() if self._is_cpp else ():
            if any(re.fullmatch(pattern, word) for word in words):
                yield f"#include <{header}>"

    def _qualified(self, code: str, call: CallCode) -> str:
        """Write ::gcd for the student's gcd, which must not lose to a better fitting std::gcd."""
        own = {name for file in self._files for name in file.functions} if self._is_cpp else set()
        own -= call.declared
        return with_names(
            code, lambda name, called: f" ::{name}" if called and name in own else name
        )
