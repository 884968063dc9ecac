"""Make alteach/datasets/data/banking77.npz: 75 questions of each intent, embedded by MiniLM.

The book builds without this script. To run it, you need the network once, for the model:

    pip install numpy onnxruntime "tokenizers<1" huggingface_hub
    python book/_tools/embed_banking.py FOLDER

The package's extra `embed` installs the same libraries.

FOLDER holds train.csv and test.csv, from the folder banking_data of
https://github.com/PolyAI-LDN/task-specific-datasets.
"""

import argparse
import csv
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Vectors: TypeAlias = NDArray[np.floating]
Encoder: TypeAlias = Callable[[Sequence[str]], Vectors]

MODEL = "Xenova/all-MiniLM-L6-v2"  # sentence-transformers' model, converted to ONNX
ROWS_PER_INTENT = 75  # all that the rarest intent has
TARGET = Path(__file__).parents[2] / "alteach" / "datasets" / "data" / "banking77.npz"


def read_questions(folder: Path) -> tuple[NDArray[np.str_], NDArray[np.str_]]:
    """The texts of both files, and their intents."""
    rows: list[dict[str, str]] = []
    for path in (folder / "train.csv", folder / "test.csv"):
        if not path.is_file():
            raise SystemExit(
                f"There is no {path}. Name the folder of Banking77's CSV files."
            )
        with path.open(newline="", encoding="utf-8") as file:
            rows += csv.DictReader(file)
    texts = [row["text"].strip() for row in rows]
    return np.array(texts), np.array([row["category"] for row in rows])


def draw_rows(intents: NDArray[np.str_], each: int) -> NDArray[np.intp]:
    """The positions of `each` rows of every intent, shuffled so that order tells nothing."""
    rng = np.random.default_rng(0)
    drawn = [
        rng.choice(np.flatnonzero(intents == intent), each, replace=False)
        for intent in np.unique(intents)
    ]
    return rng.permutation(np.concatenate(drawn))


def load_minilm() -> Encoder:
    """A function from texts to vectors of length 1."""
    try:
        from huggingface_hub import hf_hub_download
        from onnxruntime import InferenceSession
        from tokenizers import Tokenizer
    except ImportError as error:
        raise SystemExit(
            f'{error}. Run: pip install onnxruntime "tokenizers<1" huggingface_hub'
        ) from error

    network = InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.no_padding()  # one text at a time, so every token counts in the mean

    def encode_one(text: str) -> Vectors:
        ids = np.array([tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        one_per_token = network.run(None, inputs)[0][0]
        return one_per_token.mean(axis=0)

    return lambda texts: unit_length(np.array([encode_one(str(text)) for text in texts]))


def unit_length(vectors: Vectors) -> Vectors:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def to_bytes(vectors: Vectors) -> NDArray[np.int8]:
    """One byte a number. The scale need not be kept, as every vector has length 1."""
    return np.rint(127 * vectors / np.abs(vectors).max()).astype(np.int8)


def describe_rounding(vectors: Vectors) -> str:
    """How far the rounding moves the vectors, and whether it changes their neighbours."""
    rounded = unit_length(to_bytes(vectors).astype(float))
    moved = np.linalg.norm(rounded - vectors, axis=1).max()
    same = np.mean(_nearest(rounded) == _nearest(vectors))
    return (
        f"Rounding moves a vector by at most {moved:.4f}; "
        f"{same:.1%} of the rows keep their nearest neighbour."
    )


def _nearest(vectors: Vectors) -> NDArray[np.intp]:
    similarity = vectors @ vectors.T
    np.fill_diagonal(similarity, -np.inf)
    return similarity.argmax(axis=1)


def write(
    texts: NDArray[np.str_],
    intents: NDArray[np.str_],
    target: Path,
    encode: Encoder,
    each: int = ROWS_PER_INTENT,
) -> None:
    """Draw the rows, embed them and the intents' names, and save them without pickles."""
    rows = draw_rows(intents, each)
    names, codes = np.unique(intents[rows], return_inverse=True)
    vectors = encode(texts[rows].tolist())
    np.savez_compressed(
        target,
        vectors=to_bytes(vectors),
        texts=np.char.encode(texts[rows], "utf-8"),
        codes=codes.astype(np.uint8),
        intents=names,
        intent_vectors=to_bytes(encode([name.replace("_", " ") for name in names])),
    )
    print(f"Wrote {len(rows)} rows to {target}.", describe_rounding(vectors))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="holds train.csv and test.csv")
    parser.add_argument("--output", type=Path, default=TARGET, help="the file to write")
    arguments = parser.parse_args()
    questions = read_questions(arguments.folder)  # before any download
    write(*questions, arguments.output, load_minilm())


if __name__ == "__main__":
    main()
