"""Writes files with Hugging Face's safetensors, which Foreword must read, and write byte for byte."""

from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

FIXTURES = Path(__file__).parent.parent / "packages/core/test/fixtures/safetensors"


def wave(*shape):
    """Values that are exact in f32. model-weights.test.ts makes the same ones."""
    index = np.arange(np.prod(shape, dtype=int))
    return (((index * 37 + 11) % 101 - 50) / 64).astype(np.float32).reshape(shape)


def quantise(values):
    """The int8 form that docs/formats.md specifies."""
    significand, exponent = np.frexp(np.abs(values).max(axis=-1) / np.float32(127))
    scales = np.ldexp(np.floor(significand * 2**16) / 2**16, exponent).astype(np.float32)
    levels = np.floor(values.astype(np.float64) / scales[..., None] + 0.5).astype(np.int8)
    return levels, scales


def main():
    FIXTURES.mkdir(parents=True, exist_ok=True)
    weights = {"bias": wave(3), "empty": wave(0), "scalar": wave(), "語彙": wave(2, 3, 5)}
    save_file(weights, FIXTURES / "f32.safetensors")
    save_file(weights, FIXTURES / "metadata.safetensors", metadata={"format": "np"})
    weights["語彙"], weights["語彙:scale"] = quantise(weights["語彙"])
    save_file(weights, FIXTURES / "int8.safetensors")


if __name__ == "__main__":
    main()
