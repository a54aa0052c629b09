"""A tiny Whisper from Transformers, after its convolutions, for packages/core/test/transformer/stack.test.ts."""

import json
from pathlib import Path

import torch
from lib.checkpoints import randomise
from safetensors.torch import save_file
from torch.nn.functional import gelu
from transformers import WhisperConfig, WhisperForConditionalGeneration

FOLDER = Path(__file__).parent.parent / "packages/core/test/fixtures/speech"
START, TOKENS = [9, 7, 8], [3, 1, 4, 1, 5]
MODULES = {
    "self.input": ["self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"],
    "self.output": ["self_attn.out_proj"],
    "self.norm": ["self_attn_layer_norm"],
    "cross.query": ["encoder_attn.q_proj"],
    "cross.memory": ["encoder_attn.k_proj", "encoder_attn.v_proj"],
    "cross.output": ["encoder_attn.out_proj"],
    "cross.norm": ["encoder_attn_layer_norm"],
    "feedForward.input": ["fc1"],
    "feedForward.output": ["fc2"],
    "feedForward.norm": ["final_layer_norm"],
}

torch.manual_seed(1)
torch.set_grad_enabled(False)
stack = {"layers": 1, "attention_heads": 2, "ffn_dim": 16}
sizes = {f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in stack.items()}
ids = {"pad_token_id": 0, "bos_token_id": 0, "eos_token_id": 0, "decoder_start_token_id": START[0]}
config = WhisperConfig(
    vocab_size=10, num_mel_bins=4, d_model=16, max_source_positions=20, max_target_positions=12, **sizes, **ids
)
model = randomise(WhisperForConditionalGeneration(config), 0.3)
encoder, decoder = model.model.encoder, model.model.decoder

weights = {"embedding.weight": decoder.embed_tokens.weight}
for side, own in {"encoder": encoder, "decoder": decoder}.items():
    weights[f"{side}.positions.weight"] = own.embed_positions.weight.normal_(std=0.3)
    weights |= {f"{side}.norm.gain": own.layer_norm.weight, f"{side}.norm.bias": own.layer_norm.bias}
    for part, names in MODULES.items():
        if side == "decoder" or not part.startswith("cross"):
            modules = [own.layers[0].get_submodule(name) for name in names]
            kind = "gain" if part.endswith("norm") else "weight"
            weights[f"{side}.0.{part}.{kind}"] = torch.cat([module.weight for module in modules])
            # Whisper's keys have no bias.
            biases = [torch.zeros(16) if module.bias is None else module.bias for module in modules]
            weights[f"{side}.0.{part}.bias"] = torch.cat(biases)

features = torch.randn(1, 4, 40)
output = model(features, decoder_input_ids=torch.tensor([START + TOKENS]))
scores = output.logits[0, len(START) - 1 : -1].log_softmax(-1)
weights["frames"] = gelu(encoder.conv2(gelu(encoder.conv1(features))))[0].T
FOLDER.mkdir(exist_ok=True)
save_file({name: weight.contiguous() for name, weight in weights.items()}, FOLDER / "weights.safetensors")
expected = {
    "start": START,
    "tokens": TOKENS,
    "states": [round(value, 5) for value in output.encoder_last_hidden_state.flatten().tolist()],
    "logProbabilities": [round(scores[at, token].item(), 5) for at, token in enumerate(TOKENS)],
}
(FOLDER / "expected.json").write_text(json.dumps(expected) + "\n")
