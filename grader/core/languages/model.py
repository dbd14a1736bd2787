"""These types describe a programming language: how to build it, run it and read its errors."""

from pathlib import Path

from msgspec import Struct


class Tool(Struct, frozen=True, forbid_unknown_fields=True):
    """How to find a compiler or interpreter."""

    names: tuple[str, ...]
    # Arguments that make it print its real path, less `suffix`. Version managers' shims are
    # slow, and need a home folder that programs are not given.
    locate: tuple[str, ...] = ()
    suffix: str = ""
    parts: tuple[str, ...] = ()  # what it needs of its installation, beside bin, lib and the like


class Syntax(Struct, frozen=True, forbid_unknown_fields=True):
    """Patterns that tell just enough about source text to find where a program starts."""

    comments: str = ""
    strings: str = ""
    entry: str = ""  # marks a file that can start a program; without it, any file can
    imports: str = ""  # captures the names of the files that this one uses
    defines: str = ""  # captures the name of a function or class that a case could call
    boilerplate: str = ""  # marks an editor's sample program, or a tool's settings
    shebang: str = ""
    package: str = ""
    classes: str = ""
    file_name: str = ""  # captures the name that the compiler demands of the file
    unfit_name: str = ""  # the part of a file's name that the compiler cannot abide


class Symptoms(Struct, frozen=True, forbid_unknown_fields=True):
    """Patterns in error output."""

    end_of_input: str = ""
    out_of_memory: str = ""
    missing_tool: str = ""
    build_error: tuple[str, ...] = ()  # each captures `text`, and may capture `file` and `line`
    exception: tuple[str, ...] = ()  # each captures `name`, `text` or both
    frame: str = ""  # captures the `file` and `line` of a call
    meanings: dict[str, str] = {}  # for a key of `explain.crashes.DEEDS`, a pattern in an exception


class Language(Struct, frozen=True, forbid_unknown_fields=True):
    """A file in `languages/`, with a suite's overrides. See docs/languages.md."""

    name: str
    title: str
    run: tuple[str, ...]
    build: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    build_header: tuple[str, ...] = ()  # as `build`, to precompile {main}; see build/headers.py
    extensions: tuple[str, ...] = ()
    links: tuple[str, ...] = ()  # further extensions that are compiled along
    headers: tuple[str, ...] = ()
    project_files: tuple[str, ...] = ()  # a build tool's own file, which decides what is built
    builds: tuple[str, ...] = ()  # the languages that such a file takes over from
    one_folder: bool = False  # only the entry file's neighbours are compiled with it
    many_entries: bool = False  # files with a main of their own can be compiled together
    auxiliary: bool = False  # beside another language, such a file is only a helper
    buffered: bool = False  # output is held back, and lost when the program is killed
    terminal: bool = True  # for a dialogue; with pipes, its prompts would be held back
    prompt_env: dict[str, str] = {}  # what serves in place of a terminal
    prompt_advice: str = ""  # for a program whose prompt does not appear even so
    caller: str = ""  # the file in `languages/` that makes a case's `call`, in place of {main}
    runtime_memory_mb: int = 0  # what the runtime takes for itself, allowed on top of the limit
    sanitizers: tuple[str, ...] = ()  # further flags, for a build that checks itself as it runs
    mutable: bool = False  # Its operators are those of C or Python.
    exit_advice: str = ""  # for a program whose only fault is its exit status
    removals: dict[str, str] = {}  # for a file's name, a pattern to cut out of it before the build
    tools: dict[str, Tool] = {}
    packages: dict[str, str] = {}  # for each command, what installs it on Debian and Ubuntu
    calls: tuple[str, ...] = ()  # tools that its programs are likely to use, if they are there
    env: dict[str, str] = {}
    syntax: Syntax = Syntax()
    symptoms: Symptoms = Symptoms()
    echo: dict[str, str] = {}  # the files of a program that copies a line from input to output
    support: tuple[Path, ...] = ()
    reads: tuple[Path, ...] = ()
