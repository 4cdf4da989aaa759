"""Turning flan-t5's safetensors into an int8 CTranslate2 model, without torch."""

import json
from pathlib import Path
from typing import Any

import numpy as np


def convert(weights_file: Path, config_file: Path, tokenizer_file: Path, target: Path) -> None:
    from ctranslate2.specs import common_spec, transformer_spec
    from safetensors.numpy import load_file

    weights = load_file(weights_file)
    config = json.loads(config_file.read_bytes())
    spec = transformer_spec.TransformerSpec.from_config(
        (config["num_layers"], config["num_decoder_layers"]),
        config["num_heads"],
        pre_norm=True,
        activation=common_spec.Activation.GELUTanh,
        ffn_glu=True,
        relative_attention_bias=True,
        rms_norm=True,
    )
    spec.encoder.embeddings[0].weight = spec.decoder.embeddings.weight = weights["shared.weight"]
    spec.decoder.projection.weight = weights["lm_head.weight"]
    for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        _fill_stack(stack, side, weights, config.get("relative_attention_max_distance", 128))

    pieces = [piece for piece, _ in json.loads(tokenizer_file.read_bytes())["model"]["vocab"]]
    pieces += [f"<unused_{n}>" for n in range(config["vocab_size"] - len(pieces))]
    spec.register_source_vocabulary(pieces)
    spec.register_target_vocabulary(pieces)
    spec.config.bos_token = spec.config.decoder_start_token = "<pad>"
    spec.config.eos_token, spec.config.unk_token = "</s>", "<unk>"
    spec.validate()
    spec.optimize(quantization="int8")
    target.mkdir(parents=True)
    spec.save(str(target))


def _fill_stack(stack: Any, side: str, weights: dict[str, Any], max_distance: int) -> None:
    stack.scale_embeddings = False
    stack.layer_norm.gamma = weights[f"{side}.final_layer_norm.weight"]
    for number, layer in enumerate(stack.layer):
        block = f"{side}.block.{number}.layer"
        attentions: list[tuple[Any, str, str, tuple[str, ...]]] = [
            (layer.self_attention, f"{block}.0", "SelfAttention", ("qkv", "o"))
        ]
        if side == "decoder":
            attentions.append((layer.attention, f"{block}.1", "EncDecAttention", ("q", "kv", "o")))
        for attention, prefix, kind, fused in attentions:
            attention.queries_scale = 1.0
            attention.layer_norm.gamma = weights[f"{prefix}.layer_norm.weight"]
            for linear, letters in zip(attention.linear, fused, strict=True):
                linear.weight = np.concatenate([weights[f"{prefix}.{kind}.{letter}.weight"] for letter in letters])
        # T5 learns position biases in its first layer only, and uses them in all.
        bias = weights[f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
        layer.self_attention.relative_attention_bias = bias
        layer.self_attention.relative_attention_max_distance = np.int32(max_distance)
        prefix = f"{block}.{len(attentions)}"
        layer.ffn.layer_norm.gamma = weights[f"{prefix}.layer_norm.weight"]
        for linear, name in (
            (layer.ffn.linear_0, "wi_0"),
            (layer.ffn.linear_0_noact, "wi_1"),
            (layer.ffn.linear_1, "wo"),
        ):
            linear.weight = weights[f"{prefix}.DenseReluDense.{name}.weight"]
