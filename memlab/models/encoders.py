"""Running a BERT or RoBERTa encoder without torch: as ONNX, or converted once to an int8 CTranslate2 model.

Either kind has a `tokenizer`, and its `states` gives a row for each token.
"""

import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from memlab.base.files import cannot_save, locked
from memlab.base.settings import THREADS
from memlab.models.downloads import from_hub, own_folder

_LOCK_SECONDS = 3600
_HEAD_FILE = "head.npz"
CONVERTED_FILES = ("config.json", "vocabulary.json", "model.bin", _HEAD_FILE, "tokenizer.json")


class OnnxEncoder:
    def __init__(self, tokenizer: Path, weights: Path) -> None:
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(str(weights), options, providers=["CPUExecutionProvider"])
        self.tokenizer = load_tokenizer(tokenizer)

    def states(self, ids: list[int]) -> Any:
        piece = np.array([ids], np.int64)
        feed = {"input_ids": piece, "attention_mask": np.ones_like(piece), "token_type_ids": np.zeros_like(piece)}
        return self._session.run(None, feed)[0][0]


class ConvertedEncoder:
    def __init__(self, repository: str, tokenizer_of: str, check: Callable[[], None]) -> None:
        folder = _converted(repository, tokenizer_of, check)
        import ctranslate2

        self._model = ctranslate2.Encoder(str(folder), compute_type="int8", inter_threads=THREADS, intra_threads=1)
        self.tokenizer = load_tokenizer(folder / "tokenizer.json")
        with np.load(folder / _HEAD_FILE) as head:
            self.head = dict(head)

    def states(self, ids: list[int]) -> Any:
        return np.array(self._model.forward_batch([ids]).last_hidden_state)[0]


def load_tokenizer(path: Path) -> Any:
    """Load a tokenizer that neither pads nor cuts, whatever its file says."""
    import tokenizers

    tokenizers.set_max_threads(1)
    tokenizer = tokenizers.Tokenizer.from_file(str(path))
    tokenizer.padding = tokenizer.truncation = None
    return tokenizer.compile()


def converted_folder(repository: str) -> Path:
    return own_folder(repository) / "int8"


def _converted(repository: str, tokenizer_of: str, check: Callable[[], None]) -> Path:
    """Give the folder of a converted model, downloaded and converted first if it is not there."""
    folder = converted_folder(repository)
    if folder.is_dir():
        return folder
    with locked(folder, _LOCK_SECONDS):
        if not folder.is_dir():
            config, weights = (from_hub(repository, name, check) for name in ("config.json", "model.safetensors"))
            tokenizer = from_hub(tokenizer_of, "tokenizer.json", check)
            partial = folder.with_suffix(".partial")
            shutil.rmtree(partial, ignore_errors=True)
            try:
                _convert(weights, config, partial)
                shutil.copy(tokenizer, partial)
                partial.replace(folder)
            except OSError as error:
                raise cannot_save(folder, error) from error
            for path in {weights.resolve(), weights}:  # the hub's cache links a file's name to its content
                path.unlink()
    return folder


def _convert(weights_file: Path, config_file: Path, target: Path) -> None:
    """Convert an encoder. The layers on top of it, which CTranslate2 does not run, are saved in `_HEAD_FILE`."""
    from ctranslate2.specs import common_spec, transformer_spec
    from safetensors.numpy import load_file

    config = json.loads(config_file.read_bytes())
    weights = {name.removeprefix(f"{config['model_type']}."): value for name, value in load_file(weights_file).items()}
    encoder = transformer_spec.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=common_spec.Activation.GELU,
        layernorm_embedding=True,
    )

    def fill(linear: Any, *names: str) -> None:
        linear.weight, linear.bias = (np.concatenate([weights[f"{n}.{p}"] for n in names]) for p in ("weight", "bias"))

    def fill_norm(norm: Any, name: str) -> None:
        norm.gamma, norm.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]

    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    # RoBERTa counts positions from after its padding id. Every token is of type 0, so that is added in here.
    first = config["pad_token_id"] + 1 if "roberta" in config["model_type"] else 0
    positions = weights["embeddings.position_embeddings.weight"][first:]
    encoder.position_encodings.encodings = positions + weights["embeddings.token_type_embeddings.weight"][0]
    fill_norm(encoder.layernorm_embedding, "embeddings.LayerNorm")
    for number, layer in enumerate(encoder.layer):
        block = f"encoder.layer.{number}"
        fill(layer.self_attention.linear[0], *(f"{block}.attention.self.{part}" for part in ("query", "key", "value")))
        fill(layer.self_attention.linear[1], f"{block}.attention.output.dense")
        fill_norm(layer.self_attention.layer_norm, f"{block}.attention.output.LayerNorm")
        fill(layer.ffn.linear_0, f"{block}.intermediate.dense")
        fill(layer.ffn.linear_1, f"{block}.output.dense")
        fill_norm(layer.ffn.layer_norm, f"{block}.output.LayerNorm")

    spec = transformer_spec.TransformerEncoderModelSpec(encoder)
    spec.register_vocabulary([str(n) for n in range(config["vocab_size"])])  # it is given ids, never words
    spec.config.unk_token, spec.config.layer_norm_epsilon = "0", config["layer_norm_eps"]
    spec.validate()
    spec.optimize(quantization="int8")
    target.mkdir(parents=True)
    spec.save(str(target))
    head: dict[str, Any] = {n: value for n, value in weights.items() if not n.startswith(("embeddings.", "encoder."))}
    np.savez(target / _HEAD_FILE, **head)
