"""This module looks for copies in a class. It reads the submissions, and runs none of them."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from grader.commands.grade import GradeRequest, read_submissions
from grader.commands.options import ProgressReporter
from grader.commands.output_folder import require_apart_from_students, require_writable, writing_to
from grader.core.code import SubmittedFile
from grader.core.errors import FileLocation, UserError
from grader.core.model import Suite
from grader.core.similar import Similarities, SimilarPair, Work
from grader.core.submission import Submission
from grader.core.text import count, escape, listing, listings_by_reason
from grader.grading.pipeline import stage_submission
from grader.report import wording
from grader.report.atomic_write import replace_files
from grader.report.similar import similar_csv, similar_page
from grader.sandbox.scratch import scratch_folder
from grader.similarity.normalize import Stream, stream_of
from grader.similarity.passages import shared_passages
from grader.similarity.ranking import COMMON, ignored_tokens, ranked_pairs
from grader.submissions.junk import SIMILAR_FILES
from grader.submissions.submitted import FROM_STAFF, given_code

_MOST_PAIRS, _MOST_SHOWN = 20_000, 50


class SimilarRequest(NamedTuple):
    """A `SimilarRequest` says where the classes are, and where the report will go."""

    source: Path
    output: Path
    against: tuple[Path, ...] = ()


def find_similar(suite: Suite, request: SimilarRequest, reporter: ProgressReporter) -> Similarities:
    """Compare each submission with every other, and with those of the earlier classes."""
    require_writable(request.output)
    notes: list[str] = []
    works: dict[str, tuple[Work, Stream]] = {}
    sources = {path.resolve(): path for path in (*request.against[::-1], request.source)}
    for source in dict.fromkeys((request.source, *sources.values())):
        require_apart_from_students(request.output, source)
        for work, stream in _read(suite, source, request, reporter, notes):
            while work.id in works:  # The same id is in two classes.
                work = work._replace(id=f"{work.other_class}/{work.id}")
            works[work.id] = work, stream
    order, streams = [each for each, _ in works.values()], [each for _, each in works.values()]
    current = sum(not work.other_class for work in order)
    if not current or len(works) < 2:
        fix = "Give a class with at least two programs in the suite's languages, or add --against."
        where = FileLocation(request.source)
        raise UserError("there is no pair to compare.", fix, where, "\n".join(notes))
    ignored, pairs = ignored_tokens(streams, stream_of(given_code(suite))), []
    if alike := sum(flags.count(COMMON) > 3 * flags.count(0) for flags in ignored[:current]):
        notes.append(
            f"In {count(alike, 'submission')}, most of the code is the same as in much of the "
            "class. That code does not count, so their scores say little."
        )
    for rank, (score, one, other) in enumerate(
        ranked_pairs(streams, ignored, current, _MOST_PAIRS)
    ):
        pair = SimilarPair(order[one], order[other], score)
        if rank < _MOST_SHOWN and score:
            passages = shared_passages(streams[one], streams[other], ignored[one])
            pair = pair._replace(passages=tuple(passages))
        pairs.append(pair)
    return Similarities(suite.name, len(works), pairs, notes)


def write_similar(found: Similarities, output: Path) -> None:
    """Write similar.html and similar.csv."""
    contents = similar_page(found).encode(), similar_csv(found).encode()
    with writing_to(output):
        replace_files(output, zip(SIMILAR_FILES, contents, strict=True))


def _read(
    suite: Suite,
    source: Path,
    request: SimilarRequest,
    reporter: ProgressReporter,
    notes: list[str],
) -> Iterator[tuple[Work, Stream]]:
    """Yield the submissions of one class that have code. The others are named in `notes`."""
    label = "" if source == request.source else escape(os.path.basename(os.path.abspath(source)))
    others = tuple(path for path in (request.source, *request.against) if path != source)
    reading, left_out = GradeRequest("", source, request.output, leave_out=others), []
    with scratch_folder() as scratch:
        submissions, _ = read_submissions(suite, reading, scratch, notes)
        with reporter.progress("Reading", len(submissions)) as advance:
            for submission in submissions:
                code = [file for file in _files_of(suite, submission) if file.is_code]
                files = tuple(file for file in code if file.text)
                who = wording.who(submission) + (f" in {label}" if label else "")
                if unread := [f.name for f in code if f.why_not_shown not in ("", FROM_STAFF)]:
                    notes.append(f"For {who}, {listing(unread)} could not be compared.")
                if (stream := stream_of(files)).tokens:
                    yield Work(submission.id, submission.name, files, label), stream
                else:
                    left_out.append(
                        (who, submission.fault or "No code of their own could be read.")
                    )
                advance()
    reasons = listings_by_reason(left_out, most=len(left_out))
    notes += (f"Not compared: {names}. {reason}" for reason, names in reasons.items())


def _files_of(suite: Suite, submission: Submission) -> tuple[SubmittedFile, ...]:
    with suppress(OSError), scratch_folder() as scratch:
        return stage_submission(suite, submission, scratch / "copy")[0].files
    return ()
