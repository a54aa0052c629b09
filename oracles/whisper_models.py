"""A tiny Whisper checkpoint and what Transformers makes of it, for packages/plugins/speech/test/whisper.test.ts."""

import json
from pathlib import Path

import numpy
import torch
from lib.checkpoints import enliven, randomise
from lib.whisper import record
from tokenizers.pre_tokenizers import ByteLevel
from transformers import (
    GenerationConfig,
    WhisperConfig,
    WhisperFeatureExtractor,
    WhisperForConditionalGeneration,
    WhisperTokenizer,
)

FIXTURES = Path(__file__).parent.parent / "packages/plugins/speech/test/fixtures"
FOLDER = FIXTURES / "whisper"
LANGUAGES = ["en", "de", "ja"]
SPECIAL = ["startoftranscript", *LANGUAGES, "translate", "transcribe", "startofprev", "nospeech", "notimestamps"]
SPELLED = " wir haben heute über den Antrag beraten und nicht zugestimmt , . ? 雨 が 降 る"
POSITIONS = 22


def chirp(length, pitch):
    """The same as in the test."""
    seconds = numpy.arange(length) / 16000
    waves = numpy.sin(2 * numpy.pi * pitch * seconds * (1 + 2 * seconds)) + 0.3 * numpy.sin(9000 * seconds**2)
    return (0.4 * waves * numpy.cos(11 * seconds)).astype(numpy.float32)


spell = ByteLevel(add_prefix_space=False, use_regex=False).pre_tokenize_str
pieces = [spell(f" {word}" if word[0].isalpha() and word < "あ" else word)[0][0] for word in SPELLED.split()]
# A character may be cut across tokens, and a word may have several.
pieces += [*spell("猫")[0][0], "en", "te", "Ġ"]
vocabulary = {piece: index for index, piece in enumerate([*pieces, "<|endoftext|>"])}
tokenizer = WhisperTokenizer(vocab=vocabulary, merges=[])
tokenizer.add_tokens([f"<|{name}|>" for name in SPECIAL], special_tokens=True)
special = {name: tokenizer.convert_tokens_to_ids(f"<|{name}|>") for name in ["endoftext", *SPECIAL]}

torch.manual_seed(3)
torch.set_grad_enabled(False)
stack = {"layers": 2, "attention_heads": 2, "ffn_dim": 32}
sizes = {f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in stack.items()}
ids = dict.fromkeys(["pad_token_id", "bos_token_id", "eos_token_id"], special["endoftext"])
ids["decoder_start_token_id"] = special["startoftranscript"]
config = WhisperConfig(
    vocab_size=len(tokenizer), d_model=16, max_source_positions=100, max_target_positions=POSITIONS, **sizes, **ids
)
model = randomise(WhisperForConditionalGeneration(config), 0.3)
model.model.decoder.embed_positions.weight.normal_(std=0.5)
enliven(model, model.model.decoder.layer_norm)
model.generation_config = GenerationConfig(
    is_multilingual=True,
    lang_to_id={f"<|{language}|>": special[language] for language in LANGUAGES},
    task_to_id={task: special[task] for task in ("transcribe", "translate")},
    no_timestamps_token_id=special["notimestamps"],
    suppress_tokens=[vocabulary["?"], *(special[name] for name in SPECIAL)],
    begin_suppress_tokens=[vocabulary["Ġ"], special["endoftext"]],
    alignment_heads=[[0, 1], [1, 0], [1, 1]],
    **ids,
)
model.half().save_pretrained(FOLDER)
tokenizer.save_pretrained(FOLDER)
WhisperFeatureExtractor(chunk_length=2).save_pretrained(FOLDER)

chirps = [[11_111, 200], [32_000, 700]]
expected = record(FOLDER, [chirp(*own) for own in chirps], POSITIONS - 5)
(FIXTURES / "expected.json").write_text(json.dumps({"chirps": chirps, **expected}, ensure_ascii=False) + "\n")
