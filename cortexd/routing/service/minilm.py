"""A sentence encoder in ONNX form, for the router's evaluator. It needs the `minilm` extra."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from cortexd.errors import BadInputError
from cortexd.routing.evaluation import Vectors

DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
_ONNX_EXPORTS = {DEFAULT_MODEL: "Xenova/all-MiniLM-L6-v2"}
_GRAPH_FILES = ("onnx/model.onnx", "model.onnx")
_MAX_TOKENS = 256
_BATCH = 32


def is_installed() -> bool:
    return all(map(find_spec, ("onnxruntime", "tokenizers", "huggingface_hub")))


class MiniLM:
    def __init__(self, model: str) -> None:
        """`model` is a folder, or a name on the Hugging Face Hub, which is downloaded once."""
        if not is_installed():
            raise BadInputError(
                'the minilm embedder needs an extra: run pip install ".[minilm]" in a clone of cortexd,'
                " or use --embedder lexical"
            )
        from onnxruntime import InferenceSession
        from tokenizers import Tokenizer

        graph, vocabulary = _in_folder(Path(model)) if Path(model).is_dir() else _download(model)
        try:
            self._session = InferenceSession(str(graph), providers=["CPUExecutionProvider"])
            self._tokenizer = Tokenizer.from_file(str(vocabulary))
        except Exception as error:  # Neither library has a base class for its errors.
            raise BadInputError(f"the model {model} cannot be loaded: {error}") from error
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        self._tokenizer.enable_padding()

    def __call__(self, texts: Sequence[str]) -> Vectors:
        return np.concatenate([self._embed(texts[start : start + _BATCH]) for start in range(0, len(texts), _BATCH)])

    def _embed(self, texts: Sequence[str]) -> Vectors:
        """The mean of each text's token vectors, as the model was trained to be used."""
        encodings = self._tokenizer.encode_batch(list(texts))
        ids = np.array([one.ids for one in encodings], np.int64)
        is_token = np.array([one.attention_mask for one in encodings], np.int64)
        inputs = {"input_ids": ids, "attention_mask": is_token, "token_type_ids": np.zeros_like(ids)}
        tokens = self._session.run(None, {one.name: inputs[one.name] for one in self._session.get_inputs()})[0]
        return np.asarray((tokens * is_token[..., None]).sum(axis=1) / is_token.sum(axis=1, keepdims=True), np.float32)


def _in_folder(folder: Path) -> tuple[Path, Path]:
    graph = next((folder / name for name in _GRAPH_FILES if (folder / name).is_file()), None)
    if graph is None or not (folder / "tokenizer.json").is_file():
        raise BadInputError(f"{folder} is not a model; it needs tokenizer.json, and {' or '.join(_GRAPH_FILES)}")
    return graph, folder / "tokenizer.json"


def _download(model: str) -> tuple[Path, Path]:
    from huggingface_hub import hf_hub_download

    try:
        repository = _ONNX_EXPORTS.get(model, model)
        return Path(hf_hub_download(repository, _GRAPH_FILES[0])), Path(hf_hub_download(repository, "tokenizer.json"))
    except Exception as error:  # The library lets through the errors of whichever HTTP client it uses.
        raise BadInputError(
            f"{model} is not a folder, and its {_GRAPH_FILES[0]} cannot be downloaded ({type(error).__name__});"
            " check the name and the network, or give --model a folder"
        ) from error
