"""This module chooses which of the programs in Classroom's tests to keep, and how to build them."""

import shlex
from collections import Counter
from pathlib import PurePosixPath

from grader.commands.importers.classroom.commands import Invocation
from grader.commands.importers.draft import Draft
from grader.core.languages import built_in
from grader.core.languages.commands import expand
from grader.core.languages.model import Language
from grader.core.text import listing, quote
from grader.core.yaml_writer import Keys, OneLine


def choose_programs(draft: Draft, invocations: list[Invocation]) -> tuple[set[str], bool]:
    """Set the draft's languages for the program that most tests run.

    Return the programs that the suite will run, and whether each case must name its program.
    """
    if not invocations:
        return set(), False
    programs = Counter(invocation.program for invocation in invocations)
    invocation = next(
        other for other in invocations if other.program == programs.most_common(1)[0][0]
    )
    language, settings = built_in().get(invocation.language), OneLine()
    if language and invocation.tool and len(programs) > 1:
        draft.keys["languages"] = {language.name: OneLine(build=[], run=language.run[0])}
        draft.remarks.append("Each case names its script in args, so students must use that name.")
        return {
            other.program for other in invocations if other.tool and other.language == language.name
        }, True
    if invocation.tool and not language:
        settings |= {"extensions": [PurePosixPath(invocation.program).suffix]}
        settings |= {"run": f"{invocation.tool} {{main}}"}
    elif language and invocation.flags:
        settings |= {"flags": shlex.join(dict.fromkeys((*language.flags, *invocation.flags)))}
    if language and len(programs) > 1 and (sources := _sources(invocation)):
        settings |= _commands_for(language, invocation, sources)
        draft.remarks.append(
            f"The suite builds {listing(sources)}, so students must use that name."
        )
    else:
        draft.remarks.append(
            f"The cases ran {quote(invocation.program)}. Now each submission's program is "
            "found and built whatever its name, and a submission may hold only one."
        )
    if settings:
        draft.keys["languages"] = {invocation.language or invocation.tool: settings}
    return {invocation.program}, False


def _sources(invocation: Invocation) -> list[str]:
    """Return the names of the program's source files, or an empty list if they are not known."""
    sources = invocation.sources
    if invocation.language == "java":  # The compiler finds the others by itself.
        file = f"{invocation.program.replace('.', '/')}.java"
        sources = [source for source in sources if f"/{source}".endswith(f"/{file}")] or [file]
    is_known = not invocation.folder.parts and not any("*" in source for source in sources)
    return list(dict.fromkeys(sources)) if is_known else []


def _commands_for(language: Language, invocation: Invocation, sources: list[str]) -> Keys:
    """Return build and run commands that name one program among those in a repository."""
    values = {"sources": sources, "class": [invocation.program]}
    commands = {"build": language.build, "run": language.run}
    named = {key: expand(command, values) for key, command in commands.items()}
    return {key: list(named[key]) for key in commands if named[key] != commands[key]}
