"""What the hidden tests call. It is copied beside each submission, and needs only NumPy.

A test cell that raises an error gets no marks from nbgrader, and the message is the
feedback.
"""

import copy
import os
import sys
from typing import Any

import numpy as np

MOST_FILE_BYTES = 50 * 2**20
RELATIVE = 1e-6  # how near a function's result must be


class WrongError(Exception):
    """The answer earns no marks, for this reason."""


def confine(shell: Any, megabytes: int) -> None:
    """Guard this kernel against accidents. It does not stop a student who means harm."""
    # nbgrader would fail a test that prints a warning.
    sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
    shell.display_pub.publish = lambda *_, **__: None
    shell.system = lambda *_, **__: None  # so that %pip and !pip install nothing
    # IPython's own would end the kernel during some later cell.
    shell.user_ns.update(exit=sys.exit, quit=sys.exit)
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (megabytes * 2**20,) * 2)
        resource.setrlimit(resource.RLIMIT_FSIZE, (MOST_FILE_BYTES,) * 2)


def numbers(value: Any) -> Any:
    """The value as an array of floats, or None if it is no such thing."""
    try:
        array = np.asarray(value)
        return None if value is None or array.dtype.kind in "USc" else array.astype(float)
    except (TypeError, ValueError, OverflowError):
        return None


def agrees(given: Any, right: Any, within: float, relative: float = 0) -> bool:
    mine, theirs = numbers(right), numbers(given)
    if mine is None or theirs is None or mine.squeeze().shape != theirs.squeeze().shape:
        return False
    return bool(np.allclose(theirs.squeeze(), mine.squeeze(), relative, within + 1e-9))


def shown(value: Any) -> str:
    array = numbers(value)
    if array is None:
        return repr(value)[:200]
    style: Any = {"float": "{:.6g}".format}
    text = np.array2string(array, separator=", ", formatter=style, threshold=40)
    return " ".join(text.split())


def fault(given: Any, right: Any, likely: list[str]) -> str:
    """Say what was given, what was wanted, and what may have gone wrong."""
    array, shape = numbers(given), np.shape(right)
    if likely:
        hint = likely[0]
    elif given is None:
        hint = "Is a `return` missing?"
    elif array is None:
        hint = "It should be made of numbers, with no quotation marks."
    elif array.squeeze().shape != np.squeeze(right).shape:
        hint = f"Its shape is {array.shape}, and should be {shape}."
    elif not np.isfinite(array).all():
        hint = "Look for 0 / 0, the logarithm of 0, or an exponential out of range."
    elif np.asarray(right).dtype.kind == "i" and agrees(array - 1, right, 0):
        hint = "Each is one too high. If these are positions, they are counted from 0."
    elif (
        np.all(np.abs(right) <= 1) and np.any(right) and agrees(array / 100, right, 0, 0.01)
    ):
        hint = "Give a share, and not a percentage."
    else:
        hint = ""
    return f"{shown(given)}, and the answer is {shown(right)}. {hint}".strip()


def check_value(
    names: dict[str, Any], name: str, right: Any, within: float, slips: dict[str, Any]
) -> None:
    given = names.get(name)
    if given is None:
        raise WrongError(f"`{name}` has no value.")
    if not agrees(given, right, within):
        likely = [say for say, wrong in slips.items() if agrees(given, wrong, within)]
        raise WrongError(f"You gave {fault(given, right, likely)}")


def check_function(
    names: dict[str, Any], name: str, calls: list[tuple[Any, Any, dict[str, Any]]]
) -> None:
    """Each call is its arguments, the right result, and the result of each likely slip."""
    if not callable(function := names.get(name)):
        raise WrongError(f"`{name}` is not written.")
    results = [function(*copy.deepcopy(arguments)) for arguments, _, _ in calls]
    for given, (arguments, right, slips) in zip(results, calls, strict=True):
        if not agrees(given, right, RELATIVE, RELATIVE):
            likely = [
                say
                for say in slips
                if all(
                    agrees(result, wrong[say], RELATIVE, RELATIVE)
                    for result, (_, _, wrong) in zip(results, calls, strict=True)
                )
            ]
            call = f"{name}({', '.join(map(shown, arguments))})"
            raise WrongError(f"{call} gave {fault(given, right, likely)}")


def run(check: str, notebook: Any) -> None:
    """Make a call of one of the checks above, on the names that the notebook has set."""
    eval(check, {**globals(), "names": vars(notebook)})
