"""Records what Transformers' Whisper makes of some sounds, for the speech plugin's tests.

Usage: python -m lib.whisper FOLDER MODEL, where MODEL is a hub id and FOLDER holds sounds as `*.f32` files at 16 kHz.
Writes FOLDER/expected.json, which says where the checkpoint is.
"""

import json
import sys
from pathlib import Path

import numpy
import torch
from huggingface_hub import snapshot_download
from transformers import AutoTokenizer, WhisperFeatureExtractor, WhisperForConditionalGeneration

FEATURE_STEP = 37
TOP = 3


def rounded(values):
    return [round(value, 5) for value in values.flatten().tolist()]


@torch.no_grad()
def record(folder, sounds, most_tokens):
    model = WhisperForConditionalGeneration.from_pretrained(folder, dtype=torch.float32, attn_implementation="eager")
    extractor, tokenizer = WhisperFeatureExtractor.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)
    config = model.generation_config
    recorded = []
    for samples, task in ((samples, task) for samples in sounds for task in ("transcribe", "translate")):
        features = extractor(samples, sampling_rate=16000, return_tensors="pt").input_features
        encoded = model.model.encoder(features)
        language_id = model.detect_language(encoder_outputs=encoded).item()
        language = tokenizer.convert_ids_to_tokens(language_id)
        written = model.generate(encoder_outputs=encoded, language=language, task=task, max_new_tokens=most_tokens)
        greedy = [token for token in written[0].tolist() if token < config.eos_token_id]
        prompt = [language_id, config.task_to_id[task], config.no_timestamps_token_id]
        inputs = torch.tensor([[config.decoder_start_token_id, *prompt, *greedy]])
        best = model(encoder_outputs=encoded, decoder_input_ids=inputs).logits[0].log_softmax(-1).topk(TOP)
        recorded.append(
            {
                "task": task,
                "language": language[2:-2],
                "features": rounded(features[0].T.flatten()[::FEATURE_STEP]) if task == "transcribe" else None,
                "prompt": prompt,
                "greedy": greedy,
                "text": tokenizer.decode(greedy, clean_up_tokenization_spaces=False),
                "best": rounded(best.values),
            }
        )
    return {"featureStep": FEATURE_STEP, "top": TOP, "readings": recorded}


if __name__ == "__main__":
    scratch = Path(sys.argv[1])
    checkpoint = snapshot_download(sys.argv[2], allow_patterns=["*.json", "*.txt", "model.safetensors"])
    sounds = [numpy.fromfile(path, numpy.float32) for path in sorted(scratch.glob("*.f32"))]
    (scratch / "expected.json").write_text(json.dumps({"folder": checkpoint, **record(checkpoint, sounds, 100)}))
