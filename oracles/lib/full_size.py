"""Fetches or makes a full-size checkpoint, and records Transformers' outputs for import.full.test.ts.

Usage: python -m lib.full_size FOLDER MODEL, where MODEL is a hub id, `random-marian` for a checkpoint of
OPUS-MT's shape and file format, or `random-nllb` for one with NLLB's width and fewer layers and ids.
Writes FOLDER/expected.json, which says where the checkpoint is.
"""

import json
import sys
from itertools import product
from pathlib import Path

import torch
from huggingface_hub import list_repo_files, snapshot_download
from lib.checkpoints import add_stale_head, load_tokenizer, make_m2m100, make_marian, record
from lib.sample_text import ENGLISH, FRENCH, train_sentencepiece, varied_lines
from sentencepiece import SentencePieceProcessor
from transformers import MarianMTModel


def random_marian(folder):
    torch.manual_seed(1)
    french, english = (train_sentencepiece(lines + varied_lines(2000), 2000, rules=None) for lines in (FRENCH, ENGLISH))
    stack = {"layers": 6, "attention_heads": 8, "ffn_dim": 2048}
    sizes = {f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in stack.items()}
    opus = {"d_model": 512, "max_position_embeddings": 512, "activation_function": "swish", "scale_embedding": True}
    make_marian(folder, french, english, spread=0.05, size=59514, end=43311, **opus, **sizes)
    add_stale_head(folder)
    return folder


def random_nllb(folder):
    torch.manual_seed(1)
    pieces = train_sentencepiece(FRENCH + ENGLISH + varied_lines(2000), 4000, rules=None, model_type="bpe")
    make_m2m100(folder, pieces, spread=0.05, nllb=True, size=70_000, encoder_layers=2, decoder_layers=2)
    return folder


def convert_to_legacy_pickle(folder):
    """Done last, since PyTorch no longer loads this format safely."""
    state = MarianMTModel.from_pretrained(folder).state_dict()
    torch.save(state, folder / "pytorch_model.bin", _use_new_zipfile_serialization=False)
    (folder / "model.safetensors").unlink()


def download(name):
    weights = "model.safetensors" if "model.safetensors" in list_repo_files(name) else "pytorch_model.bin"
    return snapshot_download(name, allow_patterns=["*.json", "*.spm", "*.model", weights], ignore_patterns="*/*")


output, name = Path(sys.argv[1]), sys.argv[2]
makers = {"random-marian": random_marian, "random-nllb": random_nllb}
checkpoint = Path(makers[name](output / name) if name in makers else download(name))
is_t5 = (checkpoint / "spiece.model").exists()
fairseq_pieces = checkpoint / "sentencepiece.bpe.model"
is_nllb = fairseq_pieces.exists() and not (checkpoint / "vocab.json").exists()
codes = ("fra_Latn", "eng_Latn") if is_nllb else ("fr", "en") if fairseq_pieces.exists() else None
sentences = ENGLISH if is_t5 else FRENCH
sources = [first if first == second else f"{first} {second}" for first, second in product(sentences, sentences)]
prefix = "translate English to French: " if is_t5 else ""
# NLLB's tokeniser in Transformers keeps a space at the end, which SentencePiece drops.
lines = [line.rstrip() if is_nllb else line for line in varied_lines(10_000)]
transformers_ids = load_tokenizer(checkpoint)(lines, add_special_tokens=False).input_ids
# Marian's tokeniser is SentencePiece with other numbers. T5's is another program, which now and then differs.
line_ids = SentencePieceProcessor(str(checkpoint / "spiece.model")).encode(lines) if is_t5 else transformers_ids
if is_nllb:
    # fairseq's ids are one higher than SentencePiece's, and its unknown one is 3.
    line_ids = [
        [own + 1 if own else 3 for own in ids] for ids in SentencePieceProcessor(str(fairseq_pieces)).encode(lines)
    ]
expected = {
    "folder": str(checkpoint),
    "options": {"language": "en-fr"} if is_t5 else {"language": "fr-en"} if codes else {},
    "isNllb": is_nllb,
    "lines": lines,
    "lineIds": line_ids,
    "transformersIds": transformers_ids,
    **record(checkpoint, sources, prefix=prefix, codes=codes, max_tokens=24, logit_sentences=5, logit_step=13),
}
(output / "expected.json").write_text(json.dumps(expected))
if name == "random-marian":
    convert_to_legacy_pickle(checkpoint)
