"""This module copies a suite's files into an export, and keeps secrets out of a student pack."""

from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from grader.commands.export.bundle import OWN_FOLDER, STARTER_FOLDER, Bundle
from grader.core.errors import FileLocation, UserError
from grader.core.languages.classpath import paths_under
from grader.core.model import Suite, SuiteProgram
from grader.core.text import is_test_path, listing, quote, size
from grader.submissions.junk import is_junk
from grader.submissions.staging import files_under
from grader.suite.support import data_of, is_source, normalize, words_of


class AssetCopier:
    """An `AssetCopier` adds each of the suite's programs and support files to a bundle once."""

    def __init__(self, suite: Suite, bundle: Bundle, for_students: bool) -> None:
        self._suite, self._bundle = suite, bundle
        self._secrets = _Secrets(suite) if for_students else None
        self._destinations: dict[Path, str] = {}
        self._folders: dict[object, str] = {}
        self._libraries: dict[Path, int] = {}  # a number for each folder that holds some

    def program(self, program: SuiteProgram) -> str:
        """Copy one of the suite's programs, and return its path in the export."""
        if program.files:
            return self._add_folder(program)
        if program.path not in self._destinations and self._secrets:
            self._bundle.notes.append(f"Students can read {program}, because the pack needs it.")
        return self._copy_once(program.path, f"{program.role}s", str(program))

    def _add_folder(self, program: SuiteProgram) -> str:
        """Write a program whose files are given, and not on disk, into a folder of its own."""
        if program.files not in self._folders:
            number = f"-{len(self._folders) + 1}" * bool(self._folders)
            folder = f"{OWN_FOLDER}/{program.role}s{number}/{program.path.name}"
            self._folders[program.files] = folder
            for name, content in program.files:
                self._bundle.add(f"{folder}/{name}", content)
                if self._secrets:
                    self._secrets.refuse_copy(content, f"the file {name}", program.location)
            if self._secrets:
                names = listing((name for name, _ in program.files), most=40)
                self._bundle.notes.append(f"Students can read {names}, without any hidden test.")
        return self._folders[program.files]

    def support(self, paths: Iterable[Path]) -> list[str]:
        """Copy support files and folders, and return the export's paths of those that went in."""
        destinations = (
            self._copy_once(path, "support", f"the support {path.name}") for path in paths
        )
        return [destination for destination in destinations if destination]

    def classpath(self, entries: tuple[Path, ...]) -> list[str]:
        """Copy jars and folders of classes, and return their paths in the export."""
        # Entries of one folder stay together, because a jar may name its neighbours.
        destinations, total = [], 0
        for entry in entries:
            self._libraries.setdefault(entry.parent, len(self._libraries) + 1)
            folder = f"{OWN_FOLDER}/classpath/{self._libraries[entry.parent]}"
            files = [path for path in paths_under(entry) if path.is_file()]
            for path in files:
                total += len(content := _read(path))
                if self._secrets:
                    self._secrets.refuse_solution(path, content, f"the classpath's {entry.name}")
                self._bundle.add(f"{folder}/{path.relative_to(entry.parent).as_posix()}", content)
            destinations += [f"{folder}/{entry.name}"] if files else []
        if destinations:
            names = listing(entry.name for entry in entries)
            self._bundle.notes.append(
                f"The export includes the classpath ({size(total)}): {names}."
            )
        return destinations

    def starter(self) -> str:
        """Copy the starter folder, and return its path in the export, or "" if there is none."""
        folder = self._suite.starter
        is_copied = folder and self.copy(folder, STARTER_FOLDER, "the starter", is_support=True)
        return STARTER_FOLDER if is_copied else ""

    def _copy_once(self, path: Path, folder: str, title: str) -> str:
        """Copy a path once, and return where it is in the export, or "" if it was left out.

        The file's name stays the same, because programs refer to it by name.
        """
        if path not in self._destinations:
            destination, number = f"{OWN_FOLDER}/{folder}/{path.name}", 1
            while destination.casefold() in map(str.casefold, self._destinations.values()):
                number += 1
                destination = f"{OWN_FOLDER}/{folder}-{number}/{path.name}"
            is_copied = self.copy(path, destination, title, is_support=folder == "support")
            self._destinations[path] = destination if is_copied else ""
            if self._destinations[path] and folder == "support" and self._secrets:
                self._bundle.notes.append(f"The pack includes {path.name} from support.")
        return self._destinations[path]

    def copy(self, path: Path, destination: str, title: str, is_support: bool = False) -> bool:
        """Copy a file or folder to `destination`, and return True if anything was copied.

        For students, hidden cases' data is left out, and a solution raises a `UserError`.
        """
        files = files_to_copy(path) if path.is_dir() else [Path()]
        withheld = []
        for relative in files:
            content = _read(path / relative)
            if self._secrets:
                self._secrets.refuse_solution(path / relative, content, title)
            is_secret = is_support and (path / relative).resolve() in self._suite.withheld
            if is_secret or (
                self._secrets and self._secrets.belongs_to_hidden_case(path / relative, content)
            ):
                withheld.append((path.name / relative).as_posix())
                continue
            is_executable = bool((path / relative).stat().st_mode & 0o100)
            self._bundle.add(
                str(PurePosixPath(destination, *relative.parts)), content, is_executable
            )
        if withheld:
            self._bundle.notes.append(f"Left out {listing(withheld)}, which only hidden cases use.")
        return len(withheld) < len(files)


def files_to_copy(folder: Path) -> list[Path]:
    """Return the relative paths of the files in a folder, without junk files."""
    return [name for name in files_under(folder) if not any(map(is_junk, name.parts))]


class _Secrets:
    """This recognises what students must not get: solutions, and the data of hidden cases."""

    def __init__(self, suite: Suite) -> None:
        programs = [
            program for program in suite.own_programs if program.role in ("reference", "mistake")
        ]
        self._mistakes = {str(program) for program in programs if program.role == "mistake"}
        self._solutions = {program.path: str(program) for program in programs}
        self._solutions[suite.path.resolve()] = "the suite file"
        self._solution_texts = {
            _read(program.path): str(program) for program in programs if program.path.is_file()
        }
        hidden = [each for case in suite.cases for each in case.instances if each.hidden]
        visible = [each for case in suite.cases for each in case.instances if not each.hidden]
        self._hidden_data = {*data_of(hidden)} - {*data_of(visible), b""}
        self._hidden_words, self._visible_words = words_of(hidden), words_of(visible)
        self._suite = suite

    def refuse_solution(self, path: Path, content: bytes, title: str) -> None:
        real, starter = path.resolve(), self._suite.starter
        found = [name for at, name in self._solutions.items() if real.is_relative_to(at)]
        found += filter(None, [self._solution_texts.get(content) if content.strip() else None])
        if starter and path.is_relative_to(starter):  # A known mistake may be to change nothing.
            found = [name for name in found if name not in self._mistakes]
        if secret := next(iter(found), None):
            cause = f"{title} must be in the pack, but would give away {secret}."
            raise UserError(
                cause, "Keep the two in separate files and folders.", FileLocation(path)
            )

    def refuse_copy(self, content: bytes, title: str, location: FileLocation) -> None:
        """Refuse a test's file that has the text of one of the reference's own source files."""
        text = normalize(content)
        for reference in self._suite.references if text else ():
            for name in files_to_copy(reference.path) if reference.path.is_dir() else [Path()]:
                path = reference.path / name
                is_solution = is_source(path, self._suite) and not is_test_path(name.as_posix())
                if is_solution and normalize(_read(path)) == text:
                    cause = f"{title} must be in the pack, but would give away {reference}."
                    raise UserError(cause, "Hide the tests that use it.", location)

    def belongs_to_hidden_case(self, path: Path, content: bytes) -> bool:
        """Return True if the file holds a hidden case's data, or only hidden cases name it."""
        if is_source(path, self._suite):
            return False
        names = {path.name, path.stem}
        is_named = bool(names & self._hidden_words and not names & self._visible_words)
        return is_named or normalize(content) in self._hidden_data


def _read(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise UserError("this is not an ordinary file.", "Remove it.", FileLocation(path))
        return path.read_bytes()
    except OSError as error:
        cause = f"{quote(path.name)} cannot be read: {error.strerror}."
        raise UserError(cause, "Check the file's permissions.", FileLocation(path)) from None
