"""Write a Part's homework for the students, and its answer key for you."""

from pathlib import Path

import nbformat

from course.homework.arguments import make_private, parser_for, run_command
from course.homework.assignment import (
    Assignment,
    HomeworkError,
    draw_assignment,
    draw_question,
)
from course.homework.notebooks import answer_key, hand_out
from course.homework.running import Limits, Marker
from course.homework.seed import WEAK_BELOW, Seed, strong_seed
from course.homework.source import plain


def check_repeatable(assignment: Assignment) -> None:
    """The marker will draw the questions again, and must get the same data."""
    for question in assignment.questions:
        again = draw_question(question.number, question.path, assignment.seed)
        if plain(again.data) != plain(question.data):
            raise HomeworkError(
                f"{question.path}: its data differ each time, so it could never be marked. "
                "Draw them from `rng`, and not from np.random or random."
            )


def check_solutions(assignment: Assignment) -> None:
    """Mark the key as if it were a student's notebook."""
    key = [cell.source for cell in answer_key(assignment).cells if cell.cell_type == "code"]
    scores = Marker(assignment, Limits()).mark(key).scores
    faults = [(s.test.task, s.reason) for s in scores if s.marks < s.test.marks]
    if faults:
        lines = (
            f"  {assignment.questions[task.question - 1].path}, `{task.item.name}`: {reason}"
            for task, reason in faults
        )
        raise HomeworkError(
            "A solution fails its own tests, so nothing was written.\n"
            + "\n".join(dict.fromkeys(lines))
            + "\nA solution may use only its arguments and `np`, and must not be random."
        )


def main(argv: list[str] | None = None) -> None:
    parser = parser_for("homework", __doc__)
    parser.add_argument(
        "--out",
        metavar="FOLDER",
        type=Path,
        default=Path("homework"),
        help="by default homework",
    )
    options = parser.parse_args(argv)
    if not options.seed.strip():
        raise HomeworkError(
            "Give a secret seed, and keep it: marking needs it. Here is a strong one:\n"
            f"  --seed {strong_seed()}"
        )
    assignment = draw_assignment(options.part, Seed(options.seed), options.add)
    check_repeatable(assignment)
    sheet = options.out / f"homework-{options.part}.ipynb"
    key = options.out / "keys" / f"homework-{options.part}-key.ipynb"
    texts = {
        sheet: nbformat.writes(hand_out(assignment)),
        key: nbformat.writes(answer_key(assignment)),
    }
    for path, text in texts.items():
        if path.exists() and path.read_text("utf-8", "replace") != text:
            raise HomeworkError(
                f"{path} exists, and differs: it was edited, or has another seed or other "
                "questions. Nothing was written. Move it, or give --out another folder."
            )
    check_solutions(assignment)
    make_private(key.parent)
    for path, text in texts.items():
        path.write_text(text, "utf-8")
    print(
        f"Hand out:      {sheet} ({len(assignment.questions)} questions, {assignment.marks} marks)",
        f"Keep private:  {key}",
        "Keep the seed too. It is saved nowhere, and you cannot mark without it.",
        f"To mark:       python run.py mark {options.part} FOLDER --seed ..."
        + " --add ..." * len(options.add),
        sep="\n",
    )
    if len(options.seed) < WEAK_BELOW:
        print(f"A student could guess so short a seed. A strong one is {strong_seed()}")


if __name__ == "__main__":
    run_command(main)
