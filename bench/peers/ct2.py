"""CTranslate2 as a contender, in the compute type and on the device that the arguments name."""

import json
import os
import sys
import tempfile
from pathlib import Path

import ctranslate2
import numpy as np
from ctranslate2.specs import TransformerSpec
from ctranslate2.specs.common_spec import Activation
from protocol import serve
from safetensors.numpy import load_file

COMPUTE_TYPE, DEVICE = sys.argv[1:]
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()


def save_model(settings, weights, folder):
    layers = (settings["encoderLayers"], settings["decoderLayers"])
    spec = TransformerSpec.from_config(layers, settings["heads"], pre_norm=False, activation=Activation.SWISH)

    def fill(linears, norm, name, parts):
        for linear, part in zip(linears, parts, strict=True):
            linear.weight, linear.bias = weights[f"{name}.{part}.weight"], weights[f"{name}.{part}.bias"]
        norm.gamma, norm.beta = weights[f"{name}.norm.gain"], weights[f"{name}.norm.bias"]

    half = settings["width"] // 2
    angles = np.arange(settings["maxPositions"])[:, None] / 10000 ** (np.arange(half) / half)
    for stack in ("encoder", "decoder"):
        getattr(spec, stack).position_encodings.encodings = np.hstack([np.sin(angles), np.cos(angles)]).astype("f4")
        for index, layer in enumerate(getattr(spec, stack).layer):
            name, own, ffn = f"{stack}.{index}", layer.self_attention, layer.ffn
            fill(own.linear, own.layer_norm, f"{name}.self", ["input", "output"])
            fill([ffn.linear_0, ffn.linear_1], ffn.layer_norm, f"{name}.feedForward", ["input", "output"])
            if stack == "decoder":
                fill(layer.attention.linear, layer.attention.layer_norm, f"{name}.cross", ["query", "memory", "output"])
    for table in (spec.encoder.embeddings[0], spec.decoder.embeddings, spec.decoder.projection):
        table.weight = weights["embedding.weight"]
    spec.decoder.projection.bias = weights["output.bias"]

    vocabulary = [str(token) for token in range(settings["targetVocabulary"])]
    spec.register_source_vocabulary(vocabulary)
    spec.register_target_vocabulary(vocabulary)
    spec.config.decoder_start_token = spec.config.bos_token = str(settings["startId"])
    spec.config.eos_token = spec.config.unk_token = str(settings["endId"])
    spec.validate()
    spec.optimize()
    spec.save(str(folder))


def player(problem, translator):
    """As src/translator.ts, but the library keeps nothing between calls, so each correction starts from the source."""
    sources = [[str(token) for token in source] for source in problem["sources"]]
    runs = 0

    def after(prefix):
        results = translator.translate_batch(
            sources,
            target_prefix=[[str(token) for token in prefix]] * len(sources) if prefix else None,
            beam_size=1,
            max_decoding_length=len(prefix) + problem["steps"],
        )
        return [float(token) for result in results for token in result.hypotheses[0][len(prefix) :]]

    def run():
        nonlocal runs
        runs += 1
        typed, tokens = [], []
        for correction in problem["corrections"]:
            typed += correction
            tokens += after([runs, *typed[1:]])
        return np.array(tokens if typed else after([]), dtype=np.float32)

    return run


def news(problem):
    """A translator for each core, on batches of its own, is faster than one that uses them all."""
    with tempfile.TemporaryDirectory() as folder:
        ctranslate2.converters.TransformersConverter(problem["hubId"]).convert(folder, force=True)
        pieces = json.loads((Path(folder) / "shared_vocabulary.json").read_text())
        threads = {"inter_threads": CORES, "intra_threads": 1} if DEVICE == "cpu" else {}
        translator = ctranslate2.Translator(folder, DEVICE, compute_type=COMPUTE_TYPE, **threads)
    ids = {piece: index for index, piece in enumerate(pieces)}
    sources = [[pieces[token] for token in source] for source in problem["sources"]]
    limits = {"max_batch_size": min(problem["batch"], 16), "max_decoding_length": problem["maxTokens"]}

    def run():
        results = translator.translate_batch(sources, beam_size=problem["beam"], **limits)
        tokens = [ids[piece] for result in results for piece in result.hypotheses[0]]
        return np.bincount(tokens, minlength=problem["settings"]["targetVocabulary"]).astype(np.float32)

    return run, run


def prepare(problem):
    if DEVICE == "cuda" and not ctranslate2.get_cuda_device_count():
        raise RuntimeError("CTranslate2 finds no CUDA device")
    if problem["kind"] == "news":
        return news(problem)
    with tempfile.TemporaryDirectory() as folder:
        save_model(problem["settings"], load_file(problem["weightsFile"]), Path(folder))
        exact, timed = (
            player(problem, ctranslate2.Translator(folder, DEVICE, compute_type=kind, intra_threads=CORES))
            for kind in ("float32", COMPUTE_TYPE)
        )
    # Its int8 and float16 also round the activations, which changes a random model's tokens. So float32's are checked.
    return timed, exact


serve(prepare)
