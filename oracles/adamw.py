"""PyTorch's AdamW and clip_grad_norm_ over a few steps, for packages/core/test/adamw.test.ts."""

import json
from pathlib import Path

import torch

OUTPUT = Path(__file__).parent.parent / "packages/core/test/fixtures/adamw.json"
SETTINGS = {"beta1": 0.9, "beta2": 0.98, "weightDecay": 0.1, "clipNorm": 1.0}
SHAPES = [[3, 5], [3]]
# Large gradients are clipped, small ones are not, and the tiny ones come near epsilon.
STEPS = [(0.01, 1e-8), (0.02, 3.0), (0.03, 0.05), (0.02, 0.0), (0.01, 40.0)]


def wave(shape, phase, scale=1.0):
    indices = torch.arange(torch.Size(shape).numel(), dtype=torch.float64)
    return (torch.sin(indices * 1.7 + phase).round(decimals=3) * scale).reshape(shape)


def flat(tensor):
    return [float(f"{value:.8g}") for value in tensor.flatten().tolist()]


matrix, bias = parameters = [wave(shape, index).requires_grad_() for index, shape in enumerate(SHAPES)]
optimiser = torch.optim.AdamW(
    [{"params": [matrix], "weight_decay": SETTINGS["weightDecay"]}, {"params": [bias], "weight_decay": 0.0}],
    betas=(SETTINGS["beta1"], SETTINGS["beta2"]),
)
result = {"settings": SETTINGS, "shapes": SHAPES, "start": [flat(p) for p in parameters], "steps": []}
for step, (rate, scale) in enumerate(STEPS):
    for index, parameter in enumerate(parameters):
        parameter.grad = wave(parameter.shape, 2 * step + index + 0.5, scale)
    gradients = [flat(p.grad) for p in parameters]
    norm = torch.nn.utils.clip_grad_norm_(parameters, SETTINGS["clipNorm"])
    for group in optimiser.param_groups:
        group["lr"] = rate
    optimiser.step()
    weights = [flat(p) for p in parameters]
    result["steps"].append({"learningRate": rate, "gradients": gradients, "norm": flat(norm)[0], "weights": weights})
OUTPUT.write_text(json.dumps(result) + "\n")
