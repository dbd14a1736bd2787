"""Which of the programs that Classroom's tests run a suite can keep, and how it builds them."""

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


def choose_programs(draft: Draft, calls: list[Invocation]) -> tuple[set[str], bool]:
    """Returns those that the suite will run, and whether each case must say which."""
    if not calls:
        return set(), False
    programs = Counter(call.program for call in calls)
    call = next(each for each in calls if each.program == programs.most_common(1)[0][0])
    known, settings = built_in().get(call.language), OneLine()
    if known and call.tool and len(programs) > 1:
        draft.keys["languages"] = {known.name: OneLine(build=[], run=known.run[0])}
        draft.remarks.append("Each case names its script in args, so students must use that name.")
        return {each.program for each in calls if each.tool and each.language == known.name}, True
    if call.tool and not known:
        settings |= {"extensions": [PurePosixPath(call.program).suffix]}
        settings |= {"run": f"{call.tool} {{main}}"}
    elif known and call.flags:
        settings |= {"flags": shlex.join(dict.fromkeys((*known.flags, *call.flags)))}
    if known and len(programs) > 1 and (sources := _sources(call)):
        settings |= _naming(known, call, sources)
        draft.remarks.append(
            f"The suite builds {listing(sources)}, so students must use that name."
        )
    else:
        draft.remarks.append(
            f"The cases ran {quote(call.program)}. Now each submission's program is found and "
            "built whatever its name, and a submission may hold only one."
        )
    if settings:
        draft.keys["languages"] = {call.language or call.tool: settings}
    return {call.program}, False


def _sources(call: Invocation) -> list[str]:
    """None, unless their names are known."""
    sources = call.sources
    if call.language == "java":  # The compiler finds the others by itself.
        file = f"{call.program.replace('.', '/')}.java"
        sources = [each for each in sources if f"/{each}".endswith(f"/{file}")] or [file]
    is_known = not call.folder.parts and not any("*" in each for each in sources)
    return list(dict.fromkeys(sources)) if is_known else []


def _naming(language: Language, call: Invocation, sources: list[str]) -> Keys:
    """Commands that leave no choice among the programs in a repository."""
    values = {"sources": sources, "class": [call.program]}
    commands = {"build": language.build, "run": language.run}
    named = {key: expand(command, values) for key, command in commands.items()}
    return {key: list(named[key]) for key in commands if named[key] != commands[key]}
