"""Write the table of marks, and each student's feedback."""

import csv
import re
import textwrap
from pathlib import Path

from course.homework.assignment import Assignment
from course.homework.running import Marked
from course.homework.submissions import Submission

Row = tuple[Submission, Marked | None]
MONTH = (
    "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?"
    "|oct(ober)?|nov(ember)?|dec(ember)?"
)
# What a spreadsheet leaves as it is.
SAFE_IN_A_CELL = re.compile(
    rf"""
    [1-9]\d{{0,10}}                                  # a short plain number
    | \d.*(_|\.ipynb).*                              # a file's name
    | (?!({MONTH})[\W\d]+$|(true|false)$) [^\W\d].*  # words, unless a date or a truth
    |                                                # nothing
    """,
    re.IGNORECASE | re.VERBOSE,
)


def write_report(folder: Path, assignment: Assignment, rows: list[Row]) -> None:
    (folder / "feedback").mkdir(parents=True)
    questions = [f"Q{q.number} (of {q.marks})" for q in assignment.questions]
    total = f"total (of {assignment.marks})"
    taken: set[str] = set()
    # The byte order mark tells Excel that the file is UTF-8.
    with (folder / "marks.csv").open("x", encoding="utf-8-sig", newline="") as file:
        table = csv.writer(file)
        table.writerow(["student", *questions, total, "note", "file", "feedback"])
        for submission, marked in rows:
            name = f"feedback/{unused_name(submission.student, taken)}.txt"
            text = printable(feedback(assignment, submission, marked))
            (folder / name).write_text(text, encoding="utf-8-sig")
            # Empty, and not 0, which would pass for a mark.
            blank = [None] * (len(questions) + 1)
            numbers = [*by_question(assignment, marked), marked.total] if marked else blank
            texts = map(as_text, [note(submission, marked), submission.file, name])
            table.writerow([as_text(submission.student), *numbers, *texts])


def by_question(assignment: Assignment, marked: Marked) -> list[int]:
    return [
        sum(s.marks for s in marked.scores if s.test.task.question == question.number)
        for question in assignment.questions
    ]


def note(submission: Submission, marked: Marked | None) -> str:
    if not marked:
        return " ".join([f"Not marked: {submission.refusal}.", *submission.notes])
    notes = list(submission.notes)
    if marked.stopped:
        notes.append(
            f"Cells or tests that ran too long or crashed Python: {marked.stopped}."
        )
    if marked.failed_cells:
        notes.append(f"Cells that failed: {len(marked.failed_cells)}.")
    if all(s.reason.endswith(("has no value.", "is not written.")) for s in marked.scores):
        notes.append("No answers were found.")
    return " ".join(notes)


def feedback(assignment: Assignment, submission: Submission, marked: Marked | None) -> str:
    lines = [
        f"Homework {assignment.part}: {submission.student}",
        f"File: {submission.file}",
    ]
    if not marked:
        return "\n".join([*lines, "", f"Not marked: {submission.refusal}.", ""])
    lines.append(f"Total: {marked.total} of {assignment.marks}")
    if marked.failed_cells:
        lines += ["", "These cells failed, so what they set may be missing below."]
    for source, fault in marked.failed_cells[:30]:
        lines += [
            f"  The cell that begins: {source.strip().splitlines()[0][:70]}",
            wrap(fault),
        ]
    for question, got in zip(
        assignment.questions, by_question(assignment, marked), strict=True
    ):
        lines += [
            "",
            f"Question {question.number}, {question.title}: {got} of {question.marks}",
        ]
        first_wrong = ""
        for score in marked.scores:
            test = score.test
            if test.task.question == question.number:
                about = ", ".join(filter(None, [test.task.item.name, test.about]))
                lines.append(f"  {test.task.label} {about}: {score.marks} of {test.marks}")
                lines += [wrap(score.reason)] if score.reason else []
                if first_wrong and score.reason.startswith("You gave"):
                    lines.append(wrap(f"If it builds on {first_wrong}, mend that first."))
                if score.reason and not first_wrong:
                    first_wrong = test.task.label
    return "\n".join([*lines, ""])


def wrap(text: str) -> str:
    return textwrap.indent(textwrap.fill(text, 84), " " * 6)


def printable(text: str) -> str:
    """Without the characters that would command a terminal, or that UTF-8 cannot hold."""
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)


def as_text(text: str) -> str:
    """With an apostrophe in front, if a spreadsheet would read a formula, date or number."""
    text = printable(text).replace("\n", " ")
    return text if SAFE_IN_A_CELL.fullmatch(text) else f"'{text}"


def unused_name(student: str, taken: set[str]) -> str:
    """A file name that any system accepts, and that differs from the rest in any case."""
    stem = re.sub(r"[^\w ,()-]", "_", student)[:55].strip() + "-feedback"
    name, copy = stem, 1
    while name.casefold() in taken:
        copy += 1
        name = f"{stem}-{copy}"
    taken.add(name.casefold())
    return name
