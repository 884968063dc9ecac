"""Finding a sentence model, in a folder or on the Hugging Face Hub, and running it."""

import hashlib
import json
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

USUAL = "sentence-transformers/all-MiniLM-L6-v2"  # English, 90 MB, quick on a CPU
# The conversion that made the book's vectors, so that users' vectors are the same.
_CONVERTED = {USUAL: "Xenova/all-MiniLM-L6-v2"}
_NETWORKS = ("onnx/model.onnx", "model.onnx")
_TOKENIZER = ("tokenizer.json", "tokenizer_config.json")
_POOLING = "1_Pooling/config.json"
_SETTINGS = (*_TOKENIZER, _POOLING, "config.json", "special_tokens_map.json")
_NEEDS = "tokenizer.json, tokenizer_config.json, and model.onnx or onnx/model.onnx"


def model_name(model: Any) -> str:
    """The name on the Hub, or the full path of the folder. True is the usual model."""
    if model is True:
        return USUAL
    if not isinstance(model, str | os.PathLike):
        raise TypeError(f"A sentence model is True, a name or a folder, not {model!r}.")
    if os.path.isdir(folder := os.path.expanduser(model)):
        return os.path.abspath(folder)
    if isinstance(model, str) and re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", model):
        return model
    raise ValueError(
        f"There is no folder {str(model)!r}. Give the folder of a sentence model, or its "
        f"full name on the Hugging Face Hub, such as {USUAL}."
    )


class SentenceModel:
    """A model's files. The network is loaded only when a text needs it."""

    def __init__(self, name: str) -> None:
        if find_spec("fastembed") is None:
            raise ValueError(
                'Embedding needs another library. Run: pip install "alteach[embed]"'
            )
        self.name = name
        self.folder = Path(name) if os.path.isabs(name) else _fetched(name)
        if (network := _network_in(self.folder)) is None:
            raise ValueError(
                f"{name} is not a sentence model in ONNX form, which has the files {_NEEDS}. "
                f"Choose one that is, such as {USUAL}."
            )
        self.network = network

    @cached_property
    def digest(self) -> str:
        """What tells this model from any other, wherever its files lie."""
        files = [self.folder / name for name in (self.network, *_SETTINGS)]
        parts = [_digest(f, f.stat().st_mtime_ns) for f in files if f.is_file()]
        return hashlib.sha256(b"".join(parts)).hexdigest()[:32]

    def embed(self, texts: list[str]) -> Iterable[Any]:
        """A vector of length 1 for each text. A long text is cut at the model's limit."""
        try:
            runner = _runner(self.digest, self.folder, self.network)
        except Exception as error:  # ONNX Runtime's errors have no narrower base
            raise ValueError(
                f"The model in {self.folder} cannot be loaded ({error}). Fetch it again."
            ) from None
        return runner.embed(texts)


def _network_in(folder: Path) -> str | None:
    if not all((folder / name).is_file() for name in _TOKENIZER):
        return None
    return next((name for name in _NETWORKS if (folder / name).is_file()), None)


def _fetched(name: str) -> Path:
    """The folder of a model on the Hub. Once it is here, the network is not asked again."""
    from huggingface_hub import snapshot_download

    source, files = _CONVERTED.get(name, name), [*_NETWORKS, *_SETTINGS]
    with suppress(OSError):
        here = Path(snapshot_download(source, allow_patterns=files, local_files_only=True))
        if _network_in(here):
            return here
    try:
        return Path(snapshot_download(source, allow_patterns=files))
    except Exception as error:  # its HTTP library's errors come through as they are
        reason = error.__cause__ or error
        status = getattr(getattr(reason, "response", None), "status_code", None)
        if status in (401, 403, 404):
            raise ValueError(
                f"{name!r} is neither a folder nor a model that the Hugging Face Hub gives "
                f"you (it answered {status}). Check the spelling, or try {USUAL}."
            ) from None
        raise ValueError(
            f"{name} could not be downloaded ({str(reason).partition(chr(10))[0]}). Its "
            f"first use needs the network. Or give a folder with {_NEEDS}."
        ) from None


@lru_cache
def _digest(path: Path, changed: int) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


@lru_cache(maxsize=1)
def _runner(digest: str, folder: Path, network: str) -> Any:
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource

    if all(known["model"] != digest for known in TextEmbedding.list_supported_models()):
        # The source and the width only describe the model: its files are at hand.
        source = ModelSource(hf=digest)
        TextEmbedding.add_custom_model(digest, _pooling(folder), True, source, 0, network)
    return TextEmbedding(digest, cache_dir=str(folder), specific_model_path=str(folder))


def _pooling(folder: Path) -> Any:
    """How the tokens' vectors become one: by their mean, unless the model says otherwise."""
    from fastembed.common.model_description import PoolingType

    path = folder / _POOLING
    said = json.loads(path.read_bytes()) if path.is_file() else {}
    if said.get("pooling_mode_cls_token") or said.get("pooling_mode") == "cls":
        return PoolingType.CLS
    if said.get("pooling_mode_lasttoken") or said.get("pooling_mode") == "lasttoken":
        return PoolingType.LAST_TOKEN
    return PoolingType.MEAN
