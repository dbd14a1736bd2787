"""This package builds a prepared program into one that can be run, using the cache if it can."""

from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from grader.core.build import Access, Build
from grader.core.encoding import decode
from grader.core.errors import Unrunnable
from grader.core.languages.commands import expand, paths_named_in
from grader.core.languages.model import Language
from grader.core.model import Suite
from grader.grading.build.compiler import BuildOutcome, Compiler, build_limits, placeholders
from grader.grading.build.headers import SharedHeaders
from grader.grading.build.packages import PackageCheck
from grader.grading.build.products import remove_compiled_files
from grader.grading.build.toolchains import Toolchains
from grader.grading.build.warm_javac import WarmJavac
from grader.grading.cache.entries import Cache, key_of
from grader.grading.cache.fingerprints import Fingerprints
from grader.grading.cache.trees import Listing, apply, delta_since, list_tree
from grader.sandbox.pool import Sandbox
from grader.submissions.program import Program


class Builder:
    """A `Builder` builds programs in the sandbox. All threads of a session share one."""

    def __init__(self, sandbox: Sandbox, cache: Cache, scratch: Path) -> None:
        self.toolchains, self.headers = Toolchains(), SharedHeaders(scratch)
        self._sandbox, self._cache = sandbox, cache
        self._javac = WarmJavac(sandbox, scratch)
        self._compiler = Compiler(sandbox, self.toolchains, self.headers, self._javac, scratch)
        self._fingerprints = Fingerprints()
        self.packages = PackageCheck(sandbox, self.toolchains)

    def expect(self, submissions: int) -> None:
        """Say how many submissions are to come, which decides whether a shortcut will pay."""
        self.headers.expected = self._javac.expected = submissions

    def close(self) -> None:
        """End the compilers that were kept running."""
        self._javac.close()

    def require(self, language: Language, suite: Suite) -> None:
        """Raise `GraderFault` unless the language's tools and the suite's packages are here."""
        self.toolchains.require(language)
        self.packages.require(language, suite)

    def build(
        self, program: Program, suite: Suite, on_compile: Callable[[], None] = lambda: None
    ) -> Build:
        """Build a program in its folder, or restore its build from the cache.

        Raise `Unrunnable` if it does not build. `on_compile` is called only if a compiler really
        runs.
        """
        language = program.language
        self.require(language, suite)
        access = self._sandbox.access(self.toolchains.needs(language), suite.private)
        if language.project_files:
            remove_compiled_files(program.folder)
        sources = list_tree(program.folder) if self._cache.is_on else {}
        identity = self._identity(program, sources, suite, access) if sources else ""
        with self._cache.claim(identity):
            outcome = self._cache.get(identity, BuildOutcome) if language.build else None
            if outcome:
                apply(outcome.delta, program.folder)
            else:
                if language.build:
                    on_compile()
                outcome, is_repeatable = self._compiler.compile(program, suite, access)
                if identity and language.build and is_repeatable:
                    delta = delta_since(sources, program.folder)
                    self._cache.put(identity, replace(outcome, delta=delta))
        if outcome.refusal:
            raise Unrunnable(*map(decode, outcome.refusal))
        values = placeholders(program, program.source_sets[0])
        values["program"] = [decode(outcome.program)]
        command = self.toolchains.resolve(language, expand(language.run, values))
        return Build(
            language=language,
            folder=program.folder,
            command=command,
            access=access,
            sources=program.own_files,
            main=program.main,
            definitions=program.definitions,
            links=program.links,
            log=decode(outcome.log),
            identity=identity,
        )

    def identity_of(self, program: Program, suite: Suite) -> str:
        """Return a digest of a program's files, tools and confinement, without building it."""
        access = self._sandbox.access(self.toolchains.needs(program.language), suite.private)
        return self._identity(program, list_tree(program.folder), suite, access)

    def _identity(self, program: Program, sources: Listing, suite: Suite, access: Access) -> str:
        """Return the cache key of a build, which covers everything that can change its result."""
        language = program.language
        needed, named = self.toolchains.needs(language), paths_named_in(language)
        fingerprint = self._fingerprints.of(needed, named, access, suite.private)
        # The support files have been copied into the folder, so `sources` already covers them.
        plan = replace(program, folder=Path(), language=replace(language, support=()))
        confinement = self._sandbox.wanted, self._sandbox.find_mechanisms()
        tools = [
            self.toolchains.resolve(language, words) for words in (language.build, language.run)
        ]
        limits = build_limits(suite.limits)
        return key_of(fingerprint, confinement, tools, plan, limits, list(sources.items()))
