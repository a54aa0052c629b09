"""Both verb networks in PyTorch, in float64: losses and gradients for packages/plugins/verb/test/gradients.test.ts.

Every sentence, and every prefix, is computed by itself, so nothing here shares the packed layout.
"""

import json
from pathlib import Path

import torch
from torch import nn
from torch.nn.functional import cross_entropy

OUTPUT = Path(__file__).parent.parent / "packages/plugins/verb/test/fixtures/gradients.json"
SHAPE = {"tokens": 9, "classes": 5, "embeddingSize": 3, "hiddenSize": 4, "layers": 2, "views": 2, "attentionSize": 3}
OPTIONS = {"embeddingDropout": 0, "dropout": 0, "endWeight": 0.2, "nextTokenWeight": 0.5, "nextTokenClasses": 6}
BATCH = [
    {"ids": [3, 1, 8], "preverbLength": 2, "label": 4},
    {"ids": [2, 2, 7, 0, 5, 1, 2], "preverbLength": 5, "label": 0},
    {"ids": [4], "preverbLength": 1, "label": 2},
    {"ids": [5, 3, 3], "preverbLength": 3, "label": 0},
]
UNKNOWN = 0
GRU_NAMES = {"inputWeight": "weight_ih", "inputBias": "bias_ih", "hiddenWeight": "weight_hh", "hiddenBias": "bias_hh"}


class Network(nn.Module):
    def __init__(self, bidirectional):
        super().__init__()
        width = SHAPE["hiddenSize"] * (2 if bidirectional else 1)
        self.embedding = nn.Embedding(SHAPE["tokens"], SHAPE["embeddingSize"])
        self.gru = nn.GRU(SHAPE["embeddingSize"], SHAPE["hiddenSize"], SHAPE["layers"], bidirectional=bidirectional)
        self.attentionHidden = nn.Linear(width, SHAPE["attentionSize"], bias=False)
        self.attentionViews = nn.Linear(SHAPE["attentionSize"], SHAPE["views"], bias=False)
        self.output = nn.Linear(width, SHAPE["classes"])
        if not bidirectional:
            self.nextToken = nn.Linear(width, OPTIONS["nextTokenClasses"])

    def forward(self, ids):
        """Equations 3 and 4 of Li, Grissom II and Boyd-Graber (2020); left to right, plus the last state."""
        states, _ = self.gru(self.embedding(torch.tensor(ids)))
        attention = self.attentionViews(self.attentionHidden(states).tanh()).softmax(dim=0).sum(dim=1)
        pooled = (attention / attention.sum()) @ states
        return pooled if self.gru.bidirectional else pooled + states[-1]

    def export(self, take):
        """`take` of each parameter under Foreword's name, with a GRU's two directions stacked."""
        tensors = {name: take(value) for name, value in self.named_parameters() if not name.startswith("gru.")}
        directions = ["", "_reverse"] if self.gru.bidirectional else [""]
        for layer in range(SHAPE["layers"]):
            for ours, theirs in GRU_NAMES.items():
                parts = [take(getattr(self.gru, f"{theirs}_l{layer}{direction}")) for direction in directions]
                tensors[f"gru{layer}.{ours}"] = torch.cat(parts)
        return {name: [rounded(value) for value in tensor.flatten().tolist()] for name, tensor in tensors.items()}


def rounded(value):
    return float(f"{value:.6g}")


def surprise(logits, target):
    return cross_entropy(logits, torch.tensor(target))


def whole_sequence_loss(network):
    return sum(surprise(network.output(network(row["ids"])), row["label"]) for row in BATCH) / len(BATCH)


def every_prefix_loss(network):
    total = 0
    for row in BATCH:
        ids = row["ids"]
        features = [network(ids[: end + 1]) for end in range(len(ids))]
        verb = [surprise(network.output(prefix), row["label"]) for prefix in features]
        total += (1 - OPTIONS["endWeight"]) * sum(verb)
        total += OPTIONS["endWeight"] * len(ids) * verb[row["preverbLength"] - 1]
        for prefix, following in zip(features, ids[1:]):
            target = following if following < OPTIONS["nextTokenClasses"] else UNKNOWN
            total += OPTIONS["nextTokenWeight"] * surprise(network.nextToken(prefix), target)
    return total / sum(len(row["ids"]) for row in BATCH)


torch.set_default_dtype(torch.float64)
result = {"shape": SHAPE, "options": OPTIONS, "batch": BATCH}
for encoder, loss_of in [("bigru", whole_sequence_loss), ("gru", every_prefix_loss)]:
    network = Network(bidirectional=encoder == "bigru")
    with torch.no_grad():
        for index, parameter in enumerate(network.parameters()):
            scrambled = (torch.arange(parameter.numel()) + 7.0 * index + 1) ** 2
            parameter.copy_(scrambled.sin().round(decimals=2).reshape(parameter.shape))
    loss = loss_of(network)
    loss.backward()
    result[encoder] = {
        "loss": rounded(loss.item()),
        "weights": network.export(lambda parameter: parameter),
        "gradients": network.export(lambda parameter: parameter.grad),
    }
OUTPUT.write_text(json.dumps(result, separators=(",", ":")) + "\n")
