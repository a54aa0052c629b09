"""Reads a JSON list of WGSL shaders, and writes for each what naga, Firefox's shader compiler, refuses in it, or null."""

import json
import sys

import wgpu

device = wgpu.gpu.request_adapter_sync().request_device_sync()


def refusal(code):
    try:
        device.create_shader_module(code=code)
    except wgpu.GPUError as error:
        return str(error)
    return None


json.dump([refusal(code) for code in json.load(sys.stdin)], sys.stdout)
