"""PyTorch as a contender, on the device named by the argument. It speaks the protocol of src/protocol.ts."""

import base64
import json
import sys
import time

import torch
from torch_networks import VerbNetwork, make_gru

DEVICE = sys.argv[1]


def unpack(packed):
    values = torch.frombuffer(bytearray(base64.b64decode(packed["data"])), dtype=torch.float32)
    return values.reshape(packed["shape"]).to(DEVICE)


def pack(tensor):
    return {"shape": list(tensor.shape), "data": base64.b64encode(tensor.numpy().tobytes()).decode()}


def matmul(problem):
    a, b = unpack(problem["a"]), unpack(problem["b"])
    return lambda: (a @ b).cpu()


def bigru(problem):
    layers = [{name: unpack(packed) for name, packed in layer.items()} for layer in problem["layers"]]
    gru, x = make_gru(layers).to(DEVICE).eval(), unpack(problem["input"])
    return torch.inference_mode()(lambda: gru(x)[0].cpu())


def train(problem):
    weights = {name: unpack(packed) for name, packed in problem["weights"].items()}
    network = VerbNetwork(weights, problem["network"]["layers"]).to(DEVICE)
    settings = problem["optimiser"]
    optimiser = torch.optim.AdamW(
        [
            {"params": [p for p in network.parameters() if p.dim() > 1], "weight_decay": settings["weightDecay"]},
            {"params": [p for p in network.parameters() if p.dim() == 1], "weight_decay": 0},
        ],
        lr=settings["learningRate"],
        betas=(settings["beta1"], settings["beta2"]),
        fused=True,
    )
    batches = [
        (
            torch.nn.utils.rnn.pad_sequence([torch.tensor(sentence["ids"]) for sentence in batch]),
            torch.tensor([len(sentence["ids"]) for sentence in batch]),
            torch.tensor([sentence["label"] for sentence in batch]),
        )
        for batch in problem["batches"]
    ]

    def step(ids, lengths, labels):
        optimiser.zero_grad()
        loss = network.loss(ids.to(DEVICE), lengths, labels.to(DEVICE))
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), settings["clipNorm"])
        optimiser.step()
        return loss.detach()

    return lambda: torch.stack([step(*batch) for batch in batches]).cpu()


def prepare(problem):
    if DEVICE == "cuda" and not torch.cuda.is_available():
        raise RuntimeError("PyTorch finds no CUDA device")
    # cuDNN would otherwise round a GRU's operands to TF32. Everyone computes in float32.
    torch.backends.cudnn.allow_tf32 = False
    return {"matmul": matmul, "bigru": bigru, "train": train}[problem["kind"]](problem)


def sample(run, ms):
    samples = []
    end = time.perf_counter() + ms / 1000
    while not samples or time.perf_counter() < end:
        start = time.perf_counter()
        run()
        samples.append((time.perf_counter() - start) * 1000)
    return samples


def serve():
    for line in sys.stdin:
        request = json.loads(line)
        try:
            if request["do"] == "warmUp":
                run = prepare(request["problem"])
                outputs = [run() for _ in range(request["runs"])]
                reply = {"output": pack(outputs[-1])}
            else:
                reply = {"samples": sample(run, request["ms"])}
        except RuntimeError as error:
            reply = {"error": str(error)}
        print(json.dumps(reply), flush=True)


serve()
