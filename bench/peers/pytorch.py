"""PyTorch as a contender, on the device named by the argument. It speaks the protocol of src/protocol.ts."""

import base64
import sys

import torch
from protocol import serve
from torch_networks import Translator, VerbNetwork, make_gru

DEVICE = sys.argv[1]


def unpack(packed):
    values = torch.frombuffer(bytearray(base64.b64decode(packed["data"])), dtype=torch.float32)
    return values.reshape(packed["shape"]).to(DEVICE)


def matmul(problem):
    a, b = unpack(problem["a"]), unpack(problem["b"])
    return lambda: (a @ b).cpu()


def bigru(problem):
    layers = [{name: unpack(packed) for name, packed in layer.items()} for layer in problem["layers"]]
    gru, x = make_gru(layers).to(DEVICE).eval(), unpack(problem["input"])
    return torch.inference_mode()(lambda: gru(x)[0].cpu())


def verb_network(problem, key):
    weights = {name: unpack(packed) for name, packed in problem[key].items()}
    return VerbNetwork(weights, problem["network"]["layers"]).to(DEVICE)


@torch.inference_mode()
def stream(problem):
    ids = torch.tensor(problem["ids"], device=DEVICE)
    paper = verb_network(problem, "paper").eval()
    # The two networks differ, so what is checked is the one that Foreword streams.
    checked = verb_network(problem, "weights").predict(ids)[:-2].topk(problem["top"]).values.cpu()

    @torch.inference_mode()
    def run():
        paper.predict(ids).cpu()
        return checked

    return run


def padded(rows, fill=0):
    return torch.nn.utils.rnn.pad_sequence([torch.tensor(row) for row in rows], padding_value=fill)


def train_verbs(problem):
    network = verb_network(problem, "weights")
    batches = [
        (
            padded(sentence["ids"] for sentence in batch),
            torch.tensor([len(sentence["ids"]) for sentence in batch]),
            torch.tensor([sentence["label"] for sentence in batch]),
        )
        for batch in problem["batches"]
    ]
    return train(
        problem, network, batches, lambda ids, lengths, labels: network.loss(ids.to(DEVICE), lengths, labels.to(DEVICE))
    )


def train_transformer(problem):
    network = Translator({name: unpack(packed) for name, packed in problem["weights"].items()}, problem["settings"])
    batches = [
        [padded((pair[side] for pair in batch), -1).T for side in ("source", "target")] for batch in problem["batches"]
    ]
    return train(
        problem, network, batches, lambda *sides: network.loss(*(ids.to(DEVICE) for ids in sides), problem["smoothing"])
    )


def train(problem, network, batches, loss_of):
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

    def step(batch):
        optimiser.zero_grad()
        loss = loss_of(*batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), settings["clipNorm"])
        optimiser.step()
        return loss.detach()

    return lambda: torch.stack([step(batch) for batch in batches]).cpu()


def prepare(problem):
    if DEVICE == "cuda" and not torch.cuda.is_available():
        raise RuntimeError("PyTorch finds no CUDA device")
    # cuDNN would otherwise round a GRU's operands to TF32. Everyone computes in float32.
    torch.backends.cudnn.allow_tf32 = False
    trainers = {"train": train_verbs, "trainTransformer": train_transformer}
    run = {"matmul": matmul, "bigru": bigru, "stream": stream, **trainers}[problem["kind"]](problem)
    return run, run


serve(prepare)
