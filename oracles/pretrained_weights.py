"""Weight files as PyTorch and safetensors write them, and their values, for packages/core/test/pretrained.test.ts."""

import json
from pathlib import Path

import torch
from safetensors.torch import save_file

OUTPUT = Path(__file__).parent.parent / "packages/core/test/fixtures/pretrained"
OUTPUT.mkdir(parents=True, exist_ok=True)
torch.manual_seed(1)

# A module's own dictionary, for the `_metadata` that comes with it.
state = torch.nn.Linear(3, 2).state_dict()
block = torch.randn(4, 3, 5)
state.update(
    tied=state["weight"],
    transposed=torch.randn(3, 4).T,
    sliced=block[1:3, :, ::2],
    permuted=block.permute(2, 0, 1),
    scalar=torch.tensor(2.5),
    empty=torch.zeros(0, 3),
    half=torch.randn(2, 3).half(),
    brain=torch.randn(2, 3).bfloat16(),
    double=torch.randn(3).double(),
    parameter=torch.nn.Parameter(torch.randn(2)),
    positions=torch.arange(4),
)
torch.save(state, OUTPUT / "zip.bin")
torch.save(state, OUTPUT / "protocol-4.bin", pickle_protocol=4)
torch.save(state, OUTPUT / "legacy.bin", _use_new_zipfile_serialization=False)
torch.save(torch.nn.Linear(1, 1), OUTPUT / "module.bin")
save_file({name: tensor.detach().contiguous().clone() for name, tensor in state.items()}, OUTPUT / "all.safetensors")

tensors = {
    name: {"shape": list(tensor.shape), "values": tensor.float().flatten().tolist()}
    for name, tensor in state.items()
    if tensor.is_floating_point()
}
ties = [1 + 2**-11, 1 + 3 * 2**-11, 2**-25, 3 * 2**-25, 2**-14 - 2**-26, 2 - 2**-12, 65504, 0]
floats = torch.cat([torch.tensor(ties), torch.randn(60) * 10 ** torch.linspace(-9, 4, 60)])
halves = {"given": floats.tolist(), "rounded": floats.half().tolist()}
(OUTPUT / "expected.json").write_text(json.dumps({"tensors": tensors, "halves": halves}) + "\n")
