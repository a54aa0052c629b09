"""Makes Marian and T5 checkpoints with random weights, and records what Transformers computes with a checkpoint."""

import json

import torch
import transformers
from sentencepiece import SentencePieceProcessor


def randomise(model, spread):
    """Transformers starts biases at 0 and gains at 1, which would hide a swap of two of them."""
    with torch.no_grad():
        for name, weight in [*model.named_parameters(), *model.named_buffers()]:
            if "embed_positions" not in name:
                weight.normal_(mean=float("norm.weight" in name), std=spread)
    return model.eval()


def marian_ids(spm_models, codes=(), size=0):
    """Numbered as OPUS-MT's are: the end, unknown, pieces in an order of their own, and padding last."""
    processors = [SentencePieceProcessor(model_proto=model) for model in spm_models]
    pieces = sorted({spm.id_to_piece(i) for spm in processors for i in range(3, len(spm))})
    spellings = ["</s>", "<unk>", *codes, *pieces]
    spellings += [f"▁filler{i}" for i in range(size - len(spellings) - 1)]
    return {spelling: i for i, spelling in enumerate([*spellings, "<pad>"])}


def make_marian(folder, source_spm, target_spm, *, spread, separate=False, codes=(), size=0, **settings):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "source.spm").write_bytes(source_spm)
    (folder / "target.spm").write_bytes(target_spm)
    source_ids = marian_ids([source_spm] if separate else [source_spm, target_spm], codes, size)
    target_ids = marian_ids([target_spm]) if separate else source_ids
    (folder / "vocab.json").write_text(json.dumps(source_ids))
    if separate:
        (folder / "target_vocab.json").write_text(json.dumps(target_ids))
    languages = {"source_lang": "fr", "target_lang": "en", "separate_vocabs": separate}
    (folder / "tokenizer_config.json").write_text(json.dumps(languages))
    pad = target_ids["<pad>"]
    config = transformers.MarianConfig(
        vocab_size=len(source_ids),
        decoder_vocab_size=len(target_ids),
        share_encoder_decoder_embeddings=not separate,
        pad_token_id=pad,
        decoder_start_token_id=pad,
        eos_token_id=0,
        forced_eos_token_id=None,
        **settings,
    )
    model = randomise(transformers.MarianMTModel(config), spread)
    model.save_pretrained(folder)
    return model


def make_t5(folder, spm, *, spread, **settings):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "spiece.model").write_bytes(spm)
    config = transformers.T5Config(
        vocab_size=len(SentencePieceProcessor(model_proto=spm)) + 5,
        decoder_start_token_id=0,
        task_specific_params={"translation_en_to_fr": {"prefix": "translate English to French: "}},
        **settings,
    )
    model = transformers.T5ForConditionalGeneration(config)
    if settings.get("tie_word_embeddings") is False:
        # As FLAN-T5 was published. Transformers 5 always ties a new model.
        model.lm_head.weight = torch.nn.Parameter(model.lm_head.weight.clone())
        config.tie_word_embeddings = False
        del config.scale_decoder_outputs
    randomise(model, spread).save_pretrained(folder)


def load_tokenizer(folder):
    """With `split_special_tokens`, Marian's tokeniser keeps a user's `</s>` as text, as Foreword does."""
    return transformers.AutoTokenizer.from_pretrained(folder, split_special_tokens=True)


@torch.no_grad()
def record(folder, sources, *, prefix="", max_tokens, logit_sentences, logit_step=1):
    """For each source, its ids and greedy output; for the first few, every `logit_step`th logit along that output."""
    tokenizer = load_tokenizer(folder)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder).eval()
    start = model.config.decoder_start_token_id
    batch = tokenizer([prefix + source for source in sources], padding=True, return_tensors="pt")
    outputs = model.generate(**batch, num_beams=1, max_new_tokens=max_tokens, suppress_tokens=[start])
    records = []
    for source, output in zip(sources, outputs.tolist(), strict=True):
        ids = tokenizer(prefix + source).input_ids
        # The start token is also the padding.
        greedy = [token for token in output if token != start]
        records.append({"text": source, "ids": ids, "greedy": greedy})
        if len(records) <= logit_sentences:
            inputs = {"input_ids": torch.tensor([ids]), "decoder_input_ids": torch.tensor([[start, *greedy[:-1]]])}
            logits = model(**inputs).logits[0, :, ::logit_step]
            records[-1]["logits"] = [[round(value, 5) for value in row] for row in logits.tolist()]
    return {"maxTokens": max_tokens, "logitStep": logit_step, "sentences": records}
