"""The classifiers of `table_model` on 77 intents: how good, how sure, and how large.

Run it with `python -m benchmarks.table_models`.
"""

import pickle

import numpy as np
import pandas as pd

from alteach import Learner, Session, table_model
from alteach.datasets import banking
from alteach.tables.classifiers import CLASSIFIERS

POOL, LABELS = 4000, 500


def main() -> None:
    questions = banking.load()  # shuffled, so the first rows are a random sample
    frame, y = pd.DataFrame({"message": questions.texts}), questions.y
    print("| Classifier | Accuracy | Mean top probability | `final_model()` | `model` |")
    print("|---|---|---|---|---|")
    for name in CLASSIFIERS:
        learner = Learner(table_model(frame[:POOL], name))
        session = Session(frame[:POOL], learner, dict(enumerate(y[:LABELS])))
        final = session.final_model()
        accuracy = np.mean(final.predict(frame[POOL:]) == y[POOL:])
        top = final.predict_proba(frame[POOL:]).max(axis=1).mean()
        sizes = (f"{len(pickle.dumps(m)) / 1e6:.1f} MB" for m in (final, session.model))
        print(f"| {name} | {accuracy:.1%} | {top:.0%} | {' | '.join(sizes)} |")


if __name__ == "__main__":
    main()
