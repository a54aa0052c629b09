"""The benchmark's networks in PyTorch, built from Foreword's weights."""

import torch
from torch import nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

GRU_NAMES = {"inputWeight": "weight_ih", "hiddenWeight": "weight_hh", "inputBias": "bias_ih", "hiddenBias": "bias_hh"}


def make_gru(layers):
    """Each of a layer's tensors has the forward direction's gates, then any backward direction's."""
    gates, hidden = layers[0]["hiddenWeight"].shape
    gru = nn.GRU(layers[0]["inputWeight"].shape[1], hidden, len(layers), bidirectional=gates == 6 * hidden)
    gru.load_state_dict(
        {
            f"{theirs}_l{index}{direction}": values
            for index, layer in enumerate(layers)
            for ours, theirs in GRU_NAMES.items()
            for direction, values in zip(["", "_reverse"], layer[ours].split(3 * hidden))
        }
    )
    return gru


class VerbNetwork(nn.Module):
    def __init__(self, weights, layers):
        super().__init__()
        self.embedding = nn.Parameter(weights["embedding.weight"])
        self.gru = make_gru([{name: weights[f"gru{i}.{name}"] for name in GRU_NAMES} for i in range(layers)])
        self.attention_hidden = nn.Parameter(weights["attentionHidden.weight"])
        self.attention_views = nn.Parameter(weights["attentionViews.weight"])
        self.output_weight = nn.Parameter(weights["output.weight"])
        self.output_bias = nn.Parameter(weights["output.bias"])

    def predict(self, ids):
        """The classes' log-probabilities for one sequence, `ids` [steps]."""
        states, _ = self.gru(functional.embedding(ids, self.embedding))
        shares = (torch.tanh(states @ self.attention_hidden.T) @ self.attention_views.T).softmax(0).mean(1)
        features = shares @ states if self.gru.bidirectional else shares @ states + states[-1]
        return functional.linear(features, self.output_weight, self.output_bias).log_softmax(0)

    def loss(self, ids, lengths, labels):
        """`ids` is [steps, batch], padded and longest first. `lengths` stays on the CPU, where packing needs it."""
        packed, _ = self.gru(pack_padded_sequence(functional.embedding(ids, self.embedding), lengths))
        states, _ = pad_packed_sequence(packed, batch_first=True)
        steps = torch.arange(len(ids), device=ids.device)
        present = steps < lengths.to(ids.device)[:, None]
        scores = (torch.tanh(states @ self.attention_hidden.T) @ self.attention_views.T).mT  # [batch, views, steps]
        if self.gru.bidirectional:
            shares = scores.masked_fill(~present[:, None], -torch.inf).softmax(-1).mean(1, keepdim=True)
            features = (shares @ states).squeeze(1)
        else:
            # Left to right, every prefix is classified: [batch, prefixes, steps] shares, blind to later steps.
            shares = scores[:, :, None].masked_fill(steps > steps[:, None], -torch.inf).softmax(-1).mean(1)
            features = (states + shares @ states)[present]
            labels = labels[:, None].expand_as(present)[present]
        return functional.cross_entropy(functional.linear(features, self.output_weight, self.output_bias), labels)


class Translator(nn.Module):
    """A pre-norm Transformer with tied embeddings. Ids are [batch, length], padded with -1."""

    def __init__(self, weights, settings):
        super().__init__()
        self.weights = {name: nn.Parameter(values) for name, values in weights.items()}
        self.registered = nn.ParameterList(self.weights.values())
        self.settings = settings

    def project(self, name, x):
        return functional.linear(x, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])

    def norm(self, name, x):
        return functional.layer_norm(
            x, x.shape[-1:], self.weights[f"{name}.norm.gain"], self.weights[f"{name}.norm.bias"]
        )

    def attend(self, *parts, **options):
        heads = [part.unflatten(-1, (self.settings["heads"], -1)).transpose(1, 2) for part in parts]
        return functional.scaled_dot_product_attention(*heads, **options).transpose(1, 2).flatten(2)

    def stack(self, side, ids, source_mask, memory=None):
        width = self.settings["width"]
        steps, waves = torch.arange(ids.shape[1], device=ids.device), torch.arange(0, width, 2, device=ids.device)
        angles = steps[:, None] / 10000 ** (waves / width)
        x = functional.embedding(ids.clamp(0), self.weights["embedding.weight"]) * width**0.5
        x = x + torch.cat([angles.sin(), angles.cos()], 1)
        own = {"attn_mask": source_mask} if memory is None else {"is_causal": True}
        for layer in range(self.settings[f"{side}Layers"]):
            name = f"{side}.{layer}.self"
            joined = self.project(f"{name}.input", self.norm(name, x))
            x = x + self.project(f"{name}.output", self.attend(*joined.chunk(3, -1), **own))
            if memory is not None:
                name = f"{side}.{layer}.cross"
                query, pairs = self.project(f"{name}.query", self.norm(name, x)), self.project(f"{name}.memory", memory)
                x = x + self.project(f"{name}.output", self.attend(query, *pairs.chunk(2, -1), attn_mask=source_mask))
            name = f"{side}.{layer}.feedForward"
            x = x + self.project(f"{name}.output", self.project(f"{name}.input", self.norm(name, x)).relu())
        return self.norm(side, x)

    def loss(self, source, target, smoothing):
        mask = (source >= 0)[:, None, None]
        inputs = functional.pad(target[:, :-1], (1, 0), value=self.settings["startId"])
        states = self.stack("decoder", inputs, mask, self.stack("encoder", source, mask))[target >= 0]
        logits = functional.linear(states, self.weights["embedding.weight"], self.weights["output.bias"])
        return functional.cross_entropy(logits, target[target >= 0], label_smoothing=smoothing)
