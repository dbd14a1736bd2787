"""This module names the programs that Classroom's tests run, and says how to build them."""

import shlex
from pathlib import PurePosixPath

from grader.commands.importers.classroom.commands import Invocation
from grader.commands.importers.draft import Draft
from grader.core.languages import built_in
from grader.core.text import listing, quote
from grader.core.yaml_writer import OneLine


def name_programs(draft: Draft, invocations: list[Invocation]) -> dict[str, str]:
    """Set the draft's languages. If several programs are run, return the `program` for each."""
    languages = {each.language or each.tool: _settings(each) for each in reversed(invocations)}
    if any(languages.values()):
        draft.keys["languages"] = {name or "make": keys for name, keys in languages.items()}
    names = {each.program: _name_of(each) for each in invocations}
    if len(names) > 1:
        used = listing(dict.fromkeys(names.values()))
        draft.remarks.append(f"Each case names its program, so students must hand in {used}.")
        return names
    for program in names:
        draft.remarks.append(
            f"The cases ran {quote(program)}. Now each submission's program is "
            "found and built whatever its name, and a submission may hold only one."
        )
    return {}


def _settings(invocation: Invocation) -> OneLine:
    language = built_in().get(invocation.language)
    if invocation.tool and not language:
        extension = PurePosixPath(invocation.program).suffix
        return OneLine(extensions=[extension], run=f"{invocation.tool} {{main}}")
    if language and invocation.flags:
        return OneLine(flags=shlex.join(dict.fromkeys((*language.flags, *invocation.flags))))
    return OneLine()


def _name_of(invocation: Invocation) -> str:
    """Return the script, the class, the first source, or the folder of a pattern such as *.c."""
    if invocation.language == "java":
        return invocation.program.replace(".", "/")
    first = invocation.folder / invocation.sources[0] if invocation.sources else None
    path = first or PurePosixPath(
        invocation.program.split()[0] if not invocation.tool else invocation.program
    )
    return str(path.parent if "*" in path.name and path.parent.name else path)
