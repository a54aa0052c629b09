"""Records a BERT checkpoint's token ids and hidden states as Transformers gives them.

`python -m lib.bert OUT NAME` does so for a hub id or a folder, for packages/plugins/parser/test/bert.full.test.ts.
"""

import json
import random
import sys
from pathlib import Path

import torch
from huggingface_hub import snapshot_download
from transformers import AutoTokenizer, BertModel

SENTENCES = [
    "祖父は毎朝早く起きて庭の木に水をやっている。",
    "母は「寒い。帰ろう」と言った。",
    "🍙を𠮷田さんがｃａｆｅで買った",
    "駅で  友人を\u3000待つ",
    "この橋は1850年の洪水で流された(らしい)!?",
    "Un café très fort, s'il vous plaît.",
]
PARTS = [
    *SENTENCES,
    *["図書館", "コピー", "ﾊﾟﾝ", "という", "3.14", "ΟΔΟΣ", "İstanbul", "e\u0301", "naïve", "한국어", "हिन्दी"],
    *["<b>", "#", "_", "$5", "½", "…", "〜", "\U0002b820", "\uf9dc"],
    *[" ", "\t", "\r", "\u00a0", "\u200b", "\u2028", "\x85", "\x0b", "\x07", "\ufffd", "\ue000", "a" * 101],
]


def mixed_lines(count):
    """Fragments of several scripts, symbols and invisible characters, run together."""
    chance = random.Random(1)
    return ["".join(part[: chance.randint(1, 2 * len(part))] for part in chance.sample(PARTS, 5)) for _ in range(count)]


def record(folder, lines, step=1):
    # Checkpoints that name no dictionary were trained with IPADIC, which is no longer Transformers' default.
    tokeniser = AutoTokenizer.from_pretrained(folder, mecab_kwargs={"mecab_dic": "ipadic"})
    model = BertModel.from_pretrained(folder, add_pooling_layer=False).eval()
    sentences = []
    for text in SENTENCES:
        ids = tokeniser(text)["input_ids"]
        with torch.inference_mode():
            states = model(torch.tensor([ids])).last_hidden_state.flatten()[::step]
        sentences.append({"text": text, "ids": ids, "states": [round(value, 5) for value in states.tolist()]})
    return {"step": step, "sentences": sentences, "lines": [[line, tokeniser(line)["input_ids"]] for line in lines]}


def record_named(out, name):
    wanted = ["config.json", "tokenizer_config.json", "vocab.txt", "model.safetensors"]
    folder = name if Path(name).is_dir() else snapshot_download(name, allow_patterns=wanted)
    Path(out).write_text(json.dumps({"folder": folder, **record(folder, mixed_lines(2000))}), encoding="utf-8")


if __name__ == "__main__":
    record_named(*sys.argv[1:])
