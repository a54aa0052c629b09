"""SentencePiece's ids and decoded text for small models of each kind, for packages/text/test/sentencepiece.test.ts."""

import json
from pathlib import Path

from lib.sample_text import AWKWARD, ENGLISH, FRENCH, train_sentencepiece, varied_lines
from sentencepiece import SentencePieceProcessor

OUTPUT = Path(__file__).parent.parent / "packages/text/test/fixtures/sentencepiece"
MODELS = {
    "unigram": {},
    "bpe": {"model_type": "bpe"},
    "unigram-symbols": {"user_defined_symbols": ["the", "...", "ﬁ"], "add_dummy_prefix": False},
    "bpe-bytes": {
        "model_type": "bpe",
        "byte_fallback": True,
        "remove_extra_whitespaces": False,
        "split_by_whitespace": False,
        "user_defined_symbols": ["en"],
    },
}
LINES = FRENCH[:3] + AWKWARD + varied_lines(12)

OUTPUT.mkdir(parents=True, exist_ok=True)
expected = {}
for name, options in MODELS.items():
    model = train_sentencepiece(FRENCH + ENGLISH, 450 if "byte_fallback" in options else 200, unk_surface="", **options)
    (OUTPUT / f"{name}.model").write_bytes(model)
    processor = SentencePieceProcessor(model_proto=model)
    expected[name] = [{"ids": ids, "decoded": processor.decode(ids)} for ids in processor.encode(LINES)]
(OUTPUT / "expected.json").write_text(json.dumps({"lines": LINES, "models": expected}, separators=(",", ":")) + "\n")
