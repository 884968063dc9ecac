"""The labeller's Export: it keeps one file current, and leaves any other alone."""

from pathlib import Path

from alteach.core.files import unused_name
from alteach.session import Session
from alteach.session.export_target import is_export


def export_current(session: Session, path: Path) -> str:
    """Export, and say where to."""
    if path.exists() and not is_export(path):
        session.export(other := unused_name(path))
        return (
            f"{path.name} is not an export, so the labels and predictions are in {other}."
        )
    session.export(path)
    return f"The labels and predictions are in {path}."
