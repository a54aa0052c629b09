"""Tiny random BERTs, and what Transformers makes of them, for packages/plugins/parser/test/bert.test.ts."""

import json
import unicodedata
from pathlib import Path

import torch
from lib.bert import PARTS, SENTENCES, mixed_lines, record
from safetensors.torch import save_file
from transformers import BertConfig, BertModel

FOLDER = Path(__file__).parent.parent / "packages/plugins/parser/test/fixtures/bert"
TOKENISERS = {
    "cased": {"do_lower_case": False},
    "uncased": {},
    # As in Tohoku University's bert-base-japanese-whole-word-masking.
    "mecab": {"tokenizer_class": "BertJapaneseTokenizer", "do_lower_case": False, "word_tokenizer_type": "mecab"},
}


def vocabulary():
    text = "".join(PARTS) + "姉弟手紙書パン食べ飲家"
    letters = sorted({c for c in text + text.lower() + unicodedata.normalize("NFKC", text) if c.isprintable()} - {" "})
    longer = ["祖父", "毎朝", "友人", "起き", "いる", "ca", "##fe", "##fé", "##って", "18", "##50"]
    return ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{c}" for c in letters[::2]), *longer]


def as_from_tensorflow(name):
    return "bert." + name.replace("LayerNorm.weight", "LayerNorm.gamma").replace("LayerNorm.bias", "LayerNorm.beta")


expected = {}
for name, tokeniser in TOKENISERS.items():
    folder = FOLDER / name
    pieces = vocabulary()
    # Inference packs a width of 16, and cannot pack one of 8.
    width = 8 if name == "mecab" else 16
    sizes = {"hidden_size": width, "intermediate_size": 3 * width, "num_attention_heads": 2, "num_hidden_layers": 2}
    config = BertConfig(vocab_size=len(pieces), max_position_embeddings=48, **sizes)
    config.save_pretrained(folder)
    torch.manual_seed(1)
    weights = {key: 0.3 * torch.randn_like(value) for key, value in BertModel(config).state_dict().items()}
    weights = {key: value + key.endswith("LayerNorm.weight") for key, value in weights.items()}
    rename = as_from_tensorflow if name == "mecab" else str
    save_file({rename(key): value for key, value in weights.items()}, folder / "model.safetensors", {"format": "pt"})
    (folder / "vocab.txt").write_text("\n".join(pieces) + "\n", encoding="utf-8")
    (folder / "tokenizer_config.json").write_text(json.dumps(tokeniser) + "\n", encoding="utf-8")
    japanese = [sentence[:end] for sentence in SENTENCES[:4] for end in range(2, len(sentence), 3)]
    expected[name] = record(folder, japanese if name == "mecab" else mixed_lines(60), step=3)
(FOLDER / "expected.json").write_text(json.dumps(expected, separators=(",", ":")) + "\n", encoding="utf-8")
