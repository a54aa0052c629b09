"""Records three steps of PyTorch's Muon on a tall and a wide matrix."""

import json
from pathlib import Path

import torch

torch.manual_seed(1)
LEARNING_RATE, WEIGHT_DECAY = 0.01, 0.1


def run(shape):
    weights = torch.nn.Parameter(torch.randn(shape).mul(0.1).round(decimals=3))
    start = weights.tolist()
    optimiser = torch.optim.Muon([weights], lr=LEARNING_RATE, weight_decay=WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw")
    gradients = [torch.randn(shape).round(decimals=3) for _ in range(3)]
    for gradient in gradients:
        weights.grad = gradient.clone()
        optimiser.step()
    return {"start": start, "gradients": [gradient.tolist() for gradient in gradients], "end": weights.tolist()}


cases = [run(shape) for shape in [(9, 4), (3, 7)]]
fixture = {"learningRate": LEARNING_RATE, "weightDecay": WEIGHT_DECAY, "cases": cases}
(Path(__file__).parent.parent / "packages/core/test/fixtures/muon.json").write_text(json.dumps(fixture) + "\n")
