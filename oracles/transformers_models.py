"""Tiny Marian and T5 models from Hugging Face Transformers, and a pre-norm torch.nn.Transformer, in float64:
logits, losses, gradients and the last layer's cross-attention for packages/core/test/transformer/. Every pair is
computed by itself, without padding.

A weight is `noise` of its name, so only the results are stored. Of each gradient the fixture
keeps a few sums weighted by more noise, which between them depend on every element.
"""

import json
import math
from pathlib import Path

import torch
from torch import nn
from torch.nn.functional import cross_entropy
from transformers import MarianConfig, MarianMTModel, T5Config, T5ForConditionalGeneration

OUTPUT = Path(__file__).parent.parent / "packages/core/test/fixtures/transformers.json"
SIZES = {
    "sourceVocabulary": 11,
    "targetVocabulary": 11,
    "startId": 10,
    "endId": 0,
    "maxPositions": 32,
    "width": 16,
    "heads": 2,
    "headSize": 8,
    "feedForward": 32,
    "encoderLayers": 2,
    "decoderLayers": 2,
}
T5 = {
    "headSize": 16,
    "norm": "rms",
    "epsilon": 1e-6,
    "bias": False,
    "outputBias": False,
    "positions": "relative",
    "relativeBuckets": 8,
    "relativeDistance": 8,
    "scaleEmbeddings": False,
    "scaleAttention": False,
}
PAIRS = [
    {"source": [3, 1, 8, 0], "target": [2, 2, 5, 9, 1, 4, 7, 3, 6, 8, 1, 0]},
    {"source": [0], "target": [4, 0]},
    {"source": [2, 2, 7, 9, 5, 1, 2, 6, 4, 3, 8, 0], "target": [0]},
]
SMOOTHING = 0.1
PROBES = 3


def noise(name, count):
    """From -1 to 1, in steps that single precision holds exactly."""
    state = sum(place * ord(letter) for place, letter in enumerate(name, 1))
    values = []
    for _ in range(count):
        state = state * 48271 % 2147483647
        values.append(state % 2048 / 1024 - 1)
    return torch.tensor(values, dtype=torch.float64)


def parts(name, *modules, norm=False):
    """Our names for the weights and biases of modules that we stack."""
    named = {f"{name}.{'gain' if norm else 'weight'}": [module.weight for module in modules]}
    if getattr(modules[0], "bias", None) is not None:
        named[f"{name}.bias"] = [module.bias for module in modules]
    return named


def hugging_face(model):
    model.set_attn_implementation("eager")

    def forward(source, inputs):
        output = model(input_ids=source[None], decoder_input_ids=inputs[None], output_attentions=True)
        return output.logits[0], output.cross_attentions[-1][0].mean(0)

    return forward


def marian():
    sizes = {"layers": 2, "attention_heads": 2, "ffn_dim": 32}
    config = MarianConfig(
        **{f"{stack}_{key}": size for stack in ("encoder", "decoder") for key, size in sizes.items()},
        vocab_size=11,
        d_model=16,
        max_position_embeddings=32,
        activation_function="swish",
        scale_embedding=True,
        pad_token_id=10,
        decoder_start_token_id=10,
    )
    model = MarianMTModel(config).double().eval()
    for embedding in (model.model.encoder.embed_tokens, model.model.decoder.embed_tokens):
        embedding.padding_idx = None  # The start token is trained like any other.
    model.final_logits_bias.requires_grad_()
    named = {"embedding.weight": [model.model.shared.weight], "output.bias": [model.final_logits_bias]}
    for stack in ("encoder", "decoder"):
        for index, layer in enumerate(getattr(model.model, stack).layers):
            name, own = f"{stack}.{index}", layer.self_attn
            named |= parts(f"{name}.self.input", own.q_proj, own.k_proj, own.v_proj)
            named |= parts(f"{name}.self.output", own.out_proj)
            named |= parts(f"{name}.self.norm", layer.self_attn_layer_norm, norm=True)
            if stack == "decoder":
                cross = layer.encoder_attn
                named |= parts(f"{name}.cross.query", cross.q_proj) | parts(f"{name}.cross.output", cross.out_proj)
                named |= parts(f"{name}.cross.memory", cross.k_proj, cross.v_proj)
                named |= parts(f"{name}.cross.norm", layer.encoder_attn_layer_norm, norm=True)
            named |= parts(f"{name}.feedForward.input", layer.fc1) | parts(f"{name}.feedForward.output", layer.fc2)
            named |= parts(f"{name}.feedForward.norm", layer.final_layer_norm, norm=True)
    return {"normPlacement": "post", "activation": "swish"}, named, hugging_face(model)


def t5(flan):
    config = T5Config(
        vocab_size=11,
        d_model=16,
        d_kv=16,
        d_ff=32,
        num_layers=2,
        num_heads=2,
        relative_attention_num_buckets=8,
        relative_attention_max_distance=8,
        feed_forward_proj="gated-gelu" if flan else "relu",
        tie_word_embeddings=not flan,
    )
    model = T5ForConditionalGeneration(config).double().eval()
    model.encoder.embed_tokens = model.decoder.embed_tokens = model.shared
    named = {"embedding.weight": [model.shared.weight]}
    if flan:
        model.lm_head.weight = nn.Parameter(model.lm_head.weight.clone())
        named |= parts("output", model.lm_head)
    for stack in ("encoder", "decoder"):
        module = getattr(model, stack)
        named[f"{stack}.positionBias"] = [module.block[0].layer[0].SelfAttention.relative_attention_bias.weight]
        named |= parts(f"{stack}.norm", module.final_layer_norm, norm=True)
        for index, block in enumerate(module.block):
            name, own, dense = f"{stack}.{index}", block.layer[0].SelfAttention, block.layer[-1].DenseReluDense
            named |= parts(f"{name}.self.input", own.q, own.k, own.v) | parts(f"{name}.self.output", own.o)
            named |= parts(f"{name}.self.norm", block.layer[0].layer_norm, norm=True)
            if stack == "decoder":
                cross = block.layer[1].EncDecAttention
                named |= parts(f"{name}.cross.query", cross.q) | parts(f"{name}.cross.memory", cross.k, cross.v)
                named |= parts(f"{name}.cross.output", cross.o)
                named |= parts(f"{name}.cross.norm", block.layer[1].layer_norm, norm=True)
            if flan:
                named |= parts(f"{name}.feedForward.gate", dense.wi_0)
            named |= parts(f"{name}.feedForward.input", dense.wi_1 if flan else dense.wi)
            named |= parts(f"{name}.feedForward.output", dense.wo)
            named |= parts(f"{name}.feedForward.norm", block.layer[-1].layer_norm, norm=True)
    kind = {"gated": True, "activation": "geluTanh", "tiedOutput": False} if flan else {"scaleOutput": True}
    return T5 | kind, named, hugging_face(model)


def pre_norm():
    model = nn.Transformer(16, 2, 2, 2, 32, dropout=0, activation="gelu", norm_first=True, dtype=torch.float64)
    tables = [nn.Embedding(size, 16, dtype=torch.float64) for size in (13, 11)]
    output = nn.Linear(16, 11, dtype=torch.float64)
    named = parts("sourceEmbedding", tables[0]) | parts("embedding", tables[1]) | parts("output", output)
    for stack in ("encoder", "decoder"):
        module = getattr(model, stack)
        named |= parts(f"{stack}.norm", module.norm, norm=True)
        for index, layer in enumerate(module.layers):
            name = f"{stack}.{index}"
            for kind in ("weight", "bias"):
                named[f"{name}.self.input.{kind}"] = [getattr(layer.self_attn, f"in_proj_{kind}")]
                if stack == "decoder":
                    joined = getattr(layer.multihead_attn, f"in_proj_{kind}")
                    named[f"{name}.cross.query.{kind}"] = [(joined, slice(0, 16))]
                    named[f"{name}.cross.memory.{kind}"] = [(joined, slice(16, 48))]
            named |= parts(f"{name}.self.output", layer.self_attn.out_proj)
            named |= parts(f"{name}.self.norm", layer.norm1, norm=True)
            if stack == "decoder":
                named |= parts(f"{name}.cross.output", layer.multihead_attn.out_proj)
                named |= parts(f"{name}.cross.norm", layer.norm2, norm=True)
            named |= parts(f"{name}.feedForward.input", layer.linear1)
            named |= parts(f"{name}.feedForward.output", layer.linear2)
            named |= parts(f"{name}.feedForward.norm", getattr(layer, "norm3", layer.norm2), norm=True)

    def embed(table, ids):
        angles = torch.arange(len(ids))[:, None] / 10000 ** (torch.arange(8, dtype=torch.float64) / 8)
        return table(ids) * math.sqrt(16) + torch.cat([angles.sin(), angles.cos()], 1)

    def forward(source, inputs):
        mask = nn.Transformer.generate_square_subsequent_mask(len(inputs), dtype=torch.float64)
        return output(model(embed(tables[0], source), embed(tables[1], inputs), tgt_mask=mask)), None

    return (
        {"sourceVocabulary": 13, "sharedEmbeddings": False, "tiedOutput": False, "activation": "gelu"},
        named,
        forward,
    )


def rounded(tensor):
    return [float(f"{value:.7g}") for value in tensor.flatten().tolist()]


def run(settings, named, forward):
    pieces = {
        name: [piece if isinstance(piece, tuple) else (piece, slice(None)) for piece in stacked]
        for name, stacked in named.items()
    }
    for name, stacked in pieces.items():
        views = [weight.data[rows] for weight, rows in stacked]
        values = noise(name, sum(view.numel() for view in views)) / 4 + (1 if name.endswith(".gain") else 0)
        for view, chunk in zip(views, values.chunk(len(views)), strict=True):
            view.copy_(chunk.view(view.shape))
    outputs = [forward(torch.tensor(pair["source"]), torch.tensor([10, *pair["target"][:-1]])) for pair in PAIRS]
    logits = torch.cat([logits for logits, _ in outputs])
    loss = cross_entropy(
        logits, torch.tensor([token for pair in PAIRS for token in pair["target"]]), label_smoothing=SMOOTHING
    )
    loss.backward()
    probes = {}
    for name, stacked in pieces.items():
        gradient = torch.cat([weight.grad[rows].flatten() for weight, rows in stacked])
        probes[name] = rounded(noise(f"{name}?", PROBES * len(gradient)).view(PROBES, -1) @ gradient)
    return {
        "settings": SIZES | settings,
        "logits": rounded(logits),
        "loss": rounded(loss)[0],
        "probes": probes,
        "attention": [rounded(weights) for _, weights in outputs if weights is not None],
    }


MODELS = {"marian": marian(), "t5": t5(flan=False), "flan-t5": t5(flan=True), "pre-norm": pre_norm()}
RESULTS = {name: run(*model) for name, model in MODELS.items()}
OUTPUT.write_text(json.dumps({"pairs": PAIRS, "smoothing": SMOOTHING, "models": RESULTS}) + "\n")
