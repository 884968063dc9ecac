"""Mark a folder of submissions. This runs the students' code as you, and is no sandbox."""

import os
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, as_completed
from itertools import zip_longest
from pathlib import Path

from tqdm import tqdm

from course.homework.arguments import make_private, parser_for, positive, run_command
from course.homework.assignment import HomeworkError, draw_assignment
from course.homework.notebooks import stamp_of
from course.homework.report import Row, note, printable, write_report
from course.homework.running import Limits, Marker
from course.homework.seed import Seed
from course.homework.stamp import Stamp
from course.homework.submissions import Submission, find_submissions

LEAST_MEGABYTES = 500  # Python itself needs much of this


def admit(
    submission: Submission, wanted: Stamp, names: list[str], changed_ok: bool
) -> None:
    """Refuse a notebook that comes from another hand-out, so that it gets no false zeros."""
    found = submission.stamp
    if found is None:
        if re.search(rf"\b({'|'.join(names)})\b *[=(]", "\n".join(submission.sources)):
            submission.notes.append("Its stamp is gone, so its seed could not be checked.")
        else:
            submission.refusal = "this notebook is not the homework"
    elif found.version > wanted.version:
        submission.refusal = "it comes from a newer alteach; update your copy"
    elif found.part != wanted.part:
        submission.refusal = f"it is homework {found.part}, not {wanted.part}"
    elif found.seed_check != wanted.seed_check:
        submission.refusal = "it was handed out with another seed; check --seed"
    elif len(found.data) != len(wanted.data):
        submission.refusal = (
            f"it was handed out with {len(found.data)} questions, not {len(wanted.data)}; "
            "give the same --add files as you did then"
        )
    elif redrawn := differing(found.data, wanted.data):
        submission.refusal = (
            f"it was handed out with other data or names in {redrawn}; use the --add files "
            "as they were then, in the same order, and the same copy of alteach"
        )
    elif reworded := differing(found.questions, wanted.questions):
        change = f"the wording of {reworded} changed after it was handed out"
        if changed_ok:
            submission.notes.append(f"Marked although {change}.")
        else:
            submission.refusal = f"{change}; if it asks the same, pass --allow-changed"


def differing(then: tuple[str, ...], now: tuple[str, ...]) -> str:
    pairs = enumerate(zip_longest(then, now), 1)
    return ", ".join(f"Q{number}" for number, (old, new) in pairs if old != new)


def mark_one(marker: Marker, submission: Submission) -> Row:
    if submission.refusal:
        return submission, None
    try:
        return submission, marker.mark(submission.sources)
    except Exception as error:  # whatever it was, it must cost only this row
        submission.refusal = f"it could not be run ({type(error).__name__}: {error!s:.200})"
        return submission, None


def mark_all(marker: Marker, submissions: list[Submission], jobs: int) -> list[Row]:
    """Threads are enough, since each student's code runs in a kernel of its own."""
    pool = ThreadPoolExecutor(jobs)
    try:
        marking = [pool.submit(mark_one, marker, submission) for submission in submissions]
        for _ in tqdm(as_completed(marking), "Marking", len(marking), unit="file"):
            pass
        return [future.result() for future in marking]
    finally:
        pool.shutdown(cancel_futures=True)  # or Ctrl-C would wait for the whole class


def main(argv: list[str] | None = None) -> None:
    parser = parser_for("mark", __doc__)
    parser.add_argument("folder", type=Path, help="the submissions, unzipped")
    parser.add_argument(
        "--out",
        metavar="FOLDER",
        type=Path,
        help="a new folder; by default homework/marks-PART",
    )
    for name, default, what in [
        ("--seconds", Limits.seconds, "the time for each cell"),
        ("--megabytes", Limits.megabytes, "the memory for each student, on Linux"),
        ("--jobs", min(os.cpu_count() or 1, 8), "how many to mark at once"),
    ]:
        text = f"{what}; by default {default}"
        parser.add_argument(name, metavar="N", type=positive, default=default, help=text)
    parser.add_argument(
        "--allow-changed",
        action="store_true",
        help="mark although a question's wording has changed",
    )
    options = parser.parse_args(argv)
    out = options.out or Path("homework", f"marks-{options.part}")
    if not options.seed.strip():
        raise HomeworkError("Give --seed, with the words that made the hand-out.")
    if options.megabytes < LEAST_MEGABYTES:
        raise HomeworkError(
            f"Python needs room too. Give --megabytes {LEAST_MEGABYTES} or more."
        )
    if out.is_file() or any(path.name != ".gitignore" for path in out.glob("*")):
        raise HomeworkError(
            f"{out} exists, and may hold your edits. Move it, or give --out a new folder."
        )
    submissions = find_submissions(options.folder)
    if out.resolve().is_relative_to(options.folder.resolve()):
        raise HomeworkError(
            f"{out} is among the submissions. Give --out a folder elsewhere."
        )

    assignment = draw_assignment(options.part, Seed(options.seed), options.add)
    marker = Marker(assignment, Limits(options.seconds, options.megabytes))
    stamp = stamp_of(assignment)
    for submission in submissions:
        if not submission.refusal:
            admit(submission, stamp, marker.names, options.allow_changed)
    # A notebook with no stamp is no evidence that the seed is right.
    stamped = [s for s in submissions if s.stamp] or submissions
    if all(s.refusal for s in stamped):
        reasons = Counter(s.refusal for s in submissions if s.refusal).most_common(5)
        lines = (f"  {count} of {len(submissions)}: {reason}." for reason, count in reasons)
        raise HomeworkError(printable("\n".join(["Nothing was marked.", *lines])))

    make_private(out)  # now, to fail before the wait
    print("Running the students' code, with your rights. This is no sandbox.")
    rows = mark_all(marker, submissions, options.jobs)
    write_report(out, assignment, rows)
    for submission, marked in rows:
        if text := note(submission, marked):
            print(printable(f"  {submission.file}: {text}"))
    done = sum(marked is not None for _, marked in rows)
    print(f"Marked {done} of {len(rows)}. See {out / 'marks.csv'} and {out / 'feedback'}.")


if __name__ == "__main__":
    run_command(main)
