"""Makes translation checkpoints with random weights, and records what Transformers computes with a checkpoint."""

import json
import re

import torch
import transformers
from safetensors.torch import load_file, save_file
from sentencepiece import SentencePieceProcessor
from transformers.models.nllb.tokenization_nllb import FAIRSEQ_LANGUAGE_CODES

SILENT = re.compile(r"<s>|<unk>|<pad>|>>.+<<|[a-z]{3}_[A-Z][a-z]{3}")


def randomise(model, spread):
    """Transformers starts biases at 0 and gains at 1, which would hide a swap of two of them."""
    with torch.no_grad():
        for name, weight in [*model.named_parameters(), *model.named_buffers()]:
            if "embed_positions" not in name:
                weight.normal_(mean=float("norm.weight" in name), std=spread)
    return model.eval()


def enliven(model, last_norm):
    """A random network with tied tables repeats one token for ever. This makes its output depend on its input."""
    for name, weight in model.named_parameters():
        if name.endswith(("bias", "out_proj.weight", "fc2.weight")):
            weight *= 0.25
    last_norm.weight[::2] *= -1


def marian_ids(spm_models, codes=(), size=0, end=0):
    """Numbered as OPUS-MT's are: in an order of their own, without the rarest pieces, and with padding last."""
    pieces = set()
    for spm in (SentencePieceProcessor(model_proto=model) for model in spm_models):
        by_score = sorted(range(3, len(spm)), key=spm.get_score)
        pieces.update(spm.id_to_piece(i) for i in by_score[len(spm) // 25 :])
    # None is an id that no piece has.
    spellings = ["<unk>", *codes, None, *sorted(pieces), None]
    spellings += [f"▁filler{i}" for i in range(size - len(spellings) - 2)]
    spellings.insert(end, "</s>")
    return {spelling: i for i, spelling in enumerate([*spellings, "<pad>"]) if spelling}


def make_marian(folder, source_spm, target_spm, *, spread, separate=False, codes=(), size=0, end=0, **settings):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "source.spm").write_bytes(source_spm)
    (folder / "target.spm").write_bytes(target_spm)
    source_ids = marian_ids([source_spm] if separate else [source_spm, target_spm], codes, size, end)
    target_ids = marian_ids([target_spm], end=end) if separate else source_ids
    (folder / "vocab.json").write_text(json.dumps(source_ids))
    if separate:
        (folder / "target_vocab.json").write_text(json.dumps(target_ids))
    languages = {"source_lang": "fr", "target_lang": "en", "separate_vocabs": separate}
    (folder / "tokenizer_config.json").write_text(json.dumps(languages))
    pad = target_ids["<pad>"]
    config = transformers.MarianConfig(
        vocab_size=source_ids["<pad>"] + 1,
        decoder_vocab_size=pad + 1,
        share_encoder_decoder_embeddings=not separate,
        pad_token_id=pad,
        decoder_start_token_id=pad,
        eos_token_id=end,
        forced_eos_token_id=None,
        **settings,
    )
    model = randomise(transformers.MarianMTModel(config), spread)
    with torch.no_grad():
        enliven(model, model.model.decoder.layers[-1].final_layer_norm)
        # The padding was added by the conversion from Marian. Its logit is 0, among others that are mostly lower.
        model.model.decoder.embed_tokens.weight[pad] = 0
        model.final_logits_bias -= 3
        model.final_logits_bias[0, pad] = 0
        # The end wins at one position in eight, so that translations have various lengths.
        logits = model(torch.randint(pad // 2, (16, 20)), decoder_input_ids=torch.randint(pad, (16, 20))).logits
        model.final_logits_bias[0, end] += (logits[..., :pad].amax(-1) - logits[..., end]).quantile(1 / 8)
    model.save_pretrained(folder)


def add_stale_head(folder):
    """As some `tc-big` checkpoints were published: config.json ties the head, and the file has another."""
    tensors = load_file(folder / "model.safetensors")
    tensors["lm_head.weight"] = torch.randn_like(tensors["model.shared.weight"])
    save_file(tensors, folder / "model.safetensors", metadata={"format": "pt"})


def load_model(folder):
    """Transformers 5 lets a stale Marian head win, and then writes noise. Version 4 tied it, as this does."""
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder).eval()
    if model.config.model_type == "marian" and model.config.tie_word_embeddings:
        model.lm_head.weight = model.model.decoder.embed_tokens.weight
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


def write_m2m100_tokenizer(folder, spm):
    """fairseq's dictionary has an order of its own. Returns the number of ids, with the languages and spare ones."""
    processor = SentencePieceProcessor(model_proto=spm)
    pieces = sorted(processor.id_to_piece(i) for i in range(3, len(processor)))
    ids = {spelling: i for i, spelling in enumerate(["<s>", "<pad>", "</s>", "<unk>", *pieces])}
    (folder / "vocab.json").write_text(json.dumps(ids))
    (folder / "tokenizer_config.json").write_text(json.dumps({"tokenizer_class": "M2M100Tokenizer"}))
    return len(ids) + 100 + 8


def write_nllb_tokenizer(folder):
    """Transformers makes tokenizer.json from SentencePiece's file, and numbers the languages."""
    (folder / "tokenizer.json").unlink(missing_ok=True)
    (folder / "tokenizer_config.json").write_text(json.dumps({"tokenizer_class": "NllbTokenizer"}))
    tokenizer = transformers.NllbTokenizer.from_pretrained(folder, extra_special_tokens=FAIRSEQ_LANGUAGE_CODES)
    (folder / "tokenizer.json").write_text(tokenizer.backend_tokenizer.to_str())
    return len(tokenizer) + 2


def make_m2m100(folder, spm, *, spread, nllb=False, size=0, **settings):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "sentencepiece.bpe.model").write_bytes(spm)
    needed = write_nllb_tokenizer(folder) if nllb else write_m2m100_tokenizer(folder, spm)
    config = transformers.M2M100Config(vocab_size=max(size, needed), **settings)
    model = randomise(transformers.M2M100ForConditionalGeneration(config), spread)
    with torch.no_grad():
        enliven(model, model.model.decoder.layer_norm)
        # Small embeddings let the source be heard over the decoder's own input.
        model.model.shared.weight *= 0.3
        model.model.decoder.layer_norm.weight *= 3
    model.save_pretrained(folder)


def load_tokenizer(folder):
    """With `split_special_tokens`, Marian's tokeniser keeps a user's `</s>` as text, as Foreword does."""
    return transformers.AutoTokenizer.from_pretrained(folder, split_special_tokens=True)


def restrictions(model, tokenizer):
    """Marian's padding has no probability. Other ids that spell nothing have theirs, but are never chosen."""
    if isinstance(getattr(tokenizer, "decoder", None), dict):
        spelt = tokenizer.decoder
    else:
        spelt = {i: piece for piece, i in tokenizer.get_vocab().items() if i not in tokenizer.all_special_ids}
    size, end = model.get_output_embeddings().out_features, model.config.eos_token_id
    silent = [i for i in range(size) if i != end and (i not in spelt or SILENT.fullmatch(spelt[i]))]
    banning = transformers.SuppressTokensLogitsProcessor(silent)
    if model.config.model_type != "marian":
        return [banning]
    padding = transformers.NoBadWordsLogitsProcessor([[model.config.pad_token_id]], end)
    return [padding, transformers.LogitNormalization(), banning]


@torch.no_grad()
def record(folder, sources, *, prefix="", codes=None, max_tokens, logit_sentences, logit_step=1):
    """For each source, its ids, greedy output and best of four beams with its mean log-probability.

    For the first few, every `logit_step`th logit along the greedy output. `codes` are M2M100's or NLLB's for a pair.
    """
    tokenizer, model = load_tokenizer(folder), load_model(folder)
    start = [model.config.decoder_start_token_id]
    if codes:
        tokenizer.src_lang, target = codes
        is_nllb = isinstance(tokenizer, transformers.NllbTokenizer)
        start.append(tokenizer.convert_tokens_to_ids(target) if is_nllb else tokenizer.get_lang_id(target))
    model.generation_config = transformers.GenerationConfig(
        decoder_start_token_id=start[0], eos_token_id=model.config.eos_token_id, pad_token_id=model.config.pad_token_id
    )
    limits = {"max_new_tokens": max_tokens, "logits_processor": restrictions(model, tokenizer)}
    # The language is given to the decoder, not forced on it, so that it does not count in the length of a hypothesis.
    limits["decoder_input_ids"] = torch.tensor([start] * len(sources))
    batch = tokenizer([prefix + source for source in sources], padding=True, return_tensors="pt")
    greedy_outputs = model.generate(**batch, **limits)
    found = model.generate(**batch, **limits, num_beams=4, output_scores=True, return_dict_in_generate=True)

    def up_to_end(sequence):
        tokens, end = sequence[len(start) :].tolist(), model.config.eos_token_id
        return tokens[: tokens.index(end) + 1] if end in tokens else tokens

    records = []
    for at, source in enumerate(sources):
        ids, greedy = tokenizer(prefix + source, return_tensors="pt").input_ids, up_to_end(greedy_outputs[at])
        beam = {"tokens": up_to_end(found.sequences[at]), "score": round(found.sequences_scores[at].item(), 5)}
        records.append({"text": source, "ids": ids[0].tolist(), "greedy": greedy, "beam": beam})
        if len(records) <= logit_sentences:
            logits = model(ids, decoder_input_ids=torch.tensor([[*start, *greedy[:-1]]])).logits
            logits = logits[0, len(start) - 1 :, ::logit_step]
            records[-1]["logits"] = [[round(value, 5) for value in row] for row in logits.tolist()]
    return {"maxTokens": max_tokens, "logitStep": logit_step, "sentences": records}
