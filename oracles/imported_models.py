"""Tiny translation checkpoints and Transformers' outputs, for packages/plugins/inmt/test/import.test.ts."""

import json
from pathlib import Path

import torch
from lib.checkpoints import add_stale_head, make_m2m100, make_marian, make_t5, record
from lib.sample_text import AWKWARD, ENGLISH, FRENCH, train_sentencepiece

OUTPUT = Path(__file__).parent.parent / "packages/plugins/inmt/test/fixtures/import"
MARIAN = {
    "d_model": 16,
    "encoder_layers": 2,
    "decoder_layers": 2,
    "encoder_attention_heads": 2,
    "decoder_attention_heads": 2,
    "encoder_ffn_dim": 32,
    "decoder_ffn_dim": 32,
    "max_position_embeddings": 128,
    "spread": 0.5,
}
# Heads times their size is not the width, and the sentences are longer than the furthest bucket.
T5 = {
    "d_model": 16,
    "d_kv": 8,
    "num_heads": 4,
    "d_ff": 32,
    "num_layers": 2,
    "relative_attention_num_buckets": 8,
    "relative_attention_max_distance": 20,
    "spread": 0.4,
}

torch.manual_seed(1)
french, english = train_sentencepiece(FRENCH, 110), train_sentencepiece(ENGLISH, 100)
both = train_sentencepiece(FRENCH + ENGLISH, 150, pad_id=0, eos_id=1, unk_id=2, bos_id=-1)
opus = {**MARIAN, "activation_function": "swish", "scale_embedding": True}
make_marian(OUTPUT / "marian", french, english, **opus)
separate = {
    **MARIAN,
    "activation_function": "gelu",
    "decoder_layers": 1,
    "separate": True,
    "codes": [">>eng<<", ">>deu<<"],
}
make_marian(OUTPUT / "marian-separate", french, english, **separate)
codes = [f">>{code}<<" for code in ("por", "pob", "cmn", "cmn_Hans", "cmn_Hant", "srp_Cyrl", "srp_Latn", "jpn")]
make_marian(OUTPUT / "marian-big", french, english, **{**opus, "activation_function": "relu"}, codes=codes, end=97)
add_stale_head(OUTPUT / "marian-big")
make_t5(OUTPUT / "t5", both, **T5)
make_t5(
    OUTPUT / "t5-gated", both, **T5, num_decoder_layers=1, feed_forward_proj="gated-gelu", tie_word_embeddings=False
)
merges = train_sentencepiece(FRENCH + ENGLISH, 150, model_type="bpe")
make_m2m100(OUTPUT / "m2m100", merges, **MARIAN)
make_m2m100(OUTPUT / "nllb", merges, nllb=True, **{**MARIAN, "decoder_layers": 1})

limits = {"max_tokens": 24, "logit_sentences": 2, "logit_step": 7}
task = "translate English to French: "
expected = {
    "marian": record(OUTPUT / "marian", FRENCH + AWKWARD[2:7] + ENGLISH[:2], **limits),
    "marian-separate": record(OUTPUT / "marian-separate", FRENCH[:5], prefix=">>eng<< ", **limits),
    "marian-big": record(OUTPUT / "marian-big", FRENCH, prefix=">>cmn_Hant<< ", **limits),
    "m2m100": record(OUTPUT / "m2m100", FRENCH + AWKWARD[2:4], codes=("fr", "zu"), **limits),
    "nllb": record(OUTPUT / "nllb", FRENCH + AWKWARD[6:8], codes=("fra_Latn", "zho_Hant"), **limits),
    "t5": record(OUTPUT / "t5", ENGLISH, prefix=task, **limits),
    "t5-gated": record(OUTPUT / "t5-gated", ENGLISH[:5], prefix=task, **limits),
}
(OUTPUT / "expected.json").write_text(json.dumps(expected, separators=(",", ":")) + "\n")
