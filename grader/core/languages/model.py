"""These types describe a programming language: how to build it, run it and read its errors."""

from pathlib import Path

from msgspec import Struct

NOTEBOOK = ".ipynb"  # Such a file is Python too, once submissions/notebooks has converted it.


class Tool(Struct, frozen=True, forbid_unknown_fields=True):
    """A `Tool` says how to find a compiler or an interpreter."""

    names: tuple[str, ...]
    # Arguments that make the tool print its real path, without `suffix`. The real path is used
    # because version managers' shims are slow, and need a home folder that programs are not given.
    locate: tuple[str, ...] = ()
    suffix: str = ""
    # Options that make a new version accept what older ones do. They are used only if the tool
    # succeeds when it is given them and `probe`.
    lenient: tuple[str, ...] = ()
    probe: tuple[str, ...] = ()
    parts: tuple[str, ...] = ()  # further parts of its installation, beyond bin, lib and so on


class Release(Struct, frozen=True, forbid_unknown_fields=True):
    """A `Release` says how an export finds the author's version of a toolchain, and installs it."""

    command: tuple[str, ...]  # prints the version
    # For both Python and grep -E. It ends in the part of the version that changes the language.
    pattern: str
    conda: str  # conda-forge's packages; the version applies to the first
    commands: tuple[str, ...]  # those that are taken from the packages
    fallback: str  # the version to install if the author has none


class Syntax(Struct, frozen=True, forbid_unknown_fields=True):
    """`Syntax` holds patterns that read just enough source text to find where a program starts."""

    comments: str = ""
    strings: str = ""
    entry: str = ""  # marks a file that can start a program; without it, any file can
    spare_entry: str = ""  # replaces a match of `entry`, in a file that a driver is built with
    modules: str = ""  # captures an imported name that an IDE also looks for in outer folders
    imports: str = ""  # captures the names of the files that this one uses
    imports_ignore_case: bool = False  # where the file system does
    standard_headers: str = ""  # captures the name of one, in any capitals
    defines: str = ""  # captures the name of a function or class that a case could call
    boilerplate: str = ""  # marks an editor's sample program, or a tool's settings
    shebang: str = ""
    package: str = ""
    classes: str = ""
    file_name: str = ""  # captures the name that the compiler demands of the file
    unfit_name: str = ""  # the part of a file's name that the compiler rejects


class Symptoms(Struct, frozen=True, forbid_unknown_fields=True):
    """`Symptoms` holds the patterns that recognise errors in a compiler's or a program's output."""

    end_of_input: str = ""
    out_of_memory: str = ""
    missing_tool: str = ""
    no_login: str = ""  # in the text of an exception
    # Each captures `text`, and may capture `file`, `line` and a `name` that the text leaves out.
    build_error: tuple[str, ...] = ()
    unknown_name: tuple[str, ...] = ()  # each captures it, in the text of a build error
    wrong_declaration: str = ""  # finds any other build error about a name or its declaration
    windows_only: dict[str, str] = {}  # for a pattern of unknown names, what to do instead
    not_on_macos: dict[str, str] = {}  # for an unknown name, what to do instead
    exception: tuple[str, ...] = ()  # each captures `name`, `text` or both
    frame: str = ""  # captures the `file` and `line` of a call
    # For each key of `judge.explain.crashes.CRASH_CAUSES`, the pattern that finds it in an
    # exception.
    meanings: dict[str, str] = {}


class Language(Struct, frozen=True, forbid_unknown_fields=True):
    """A `Language` is one YAML file of this folder, with a suite's overrides applied.

    See docs/reference/languages.md.
    """

    name: str
    title: str
    run: tuple[str, ...]
    build: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    # For a pattern in a failed build's log, further flags with which to build again.
    retry_flags: dict[str, tuple[str, ...]] = {}
    # like `build`, but precompiles the header {main}; see grading/build/headers.py
    build_header: tuple[str, ...] = ()
    extensions: tuple[str, ...] = ()
    # Each of these extensions is another language's too, unless the code matches its pattern.
    shared_extensions: dict[str, str] = {}
    links: tuple[str, ...] = ()  # extensions of other source files that are compiled with these
    headers: tuple[str, ...] = ()
    project_files: tuple[str, ...] = ()  # a build tool's own file, which decides what is built
    builds: tuple[str, ...] = ()  # the languages whose sources such a project file builds
    one_folder: bool = False  # only the entry file's neighbours are compiled with it
    many_entries: bool = False  # files with a main of their own can be compiled together
    auxiliary: bool = False  # beside another language, such a file is only a helper
    buffered: bool = False  # output is held back, and lost when the program is killed
    terminal: bool = True  # a dialogue needs a terminal, or prompts would stay in a buffer
    prompt_env: dict[str, str] = {}  # variables that make prompts appear without a terminal
    prompt_advice: str = ""  # advice for a program whose prompt still does not appear
    # the driver file that makes a case's `call`; see kinds/call/drivers
    caller: str = ""
    grammar: str = ""  # its file in `grammars`; without one, source rules cannot be checked
    runtime_memory_mb: int = 0  # what the runtime takes for itself, allowed on top of the limit
    sanitizers: tuple[str, ...] = ()  # the `last_flags` for a build with run-time checks
    # Each C or C++ compiler that the build starts gets these, after all its other arguments.
    last_flags: tuple[str, ...] = ()
    mutable: bool = False  # `verify --mutate` can change it: its operators are C's or Python's
    exit_advice: str = ""  # advice for a program whose only fault is its exit status
    removals: dict[str, str] = {}  # for a file's name, a pattern to cut out of it before the build
    tools: dict[str, Tool] = {}
    packages: dict[str, str] = {}  # for each command, what installs it on Debian and Ubuntu
    release: Release | None = None
    calls: tuple[str, ...] = ()  # tools that programs may start, if they are installed
    env: dict[str, str] = {}
    run_env: dict[str, str] = {}  # variables for runs only, with placeholders for the limits
    syntax: Syntax = Syntax()
    symptoms: Symptoms = Symptoms()
    echo: dict[str, str] = {}  # the files of a program that copies a line from input to output
    support: tuple[Path, ...] = ()
    reads: tuple[Path, ...] = ()
    classpath: tuple[
        Path, ...
    ] = ()  # the suite's jars and folders, which come first in {classpath}
