"""KenLM's Python module. It has no wheel, and pip compiles it twice at -O3. This build takes seconds, not minutes."""

import importlib.util
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
from pathlib import Path

VERSION = "0.3.0"
SOURCES = ("util/*.cc", "lm/*.cc", "python/*.cc", "util/double-conversion/*.cc")
# These have private names that clash with others', so they go in a second unit.
APART = ("float_to_string", "parallel_read", "usage", "double-conversion")


def build(target):
    with tempfile.TemporaryDirectory() as folder:
        download = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "-d", folder, f"kenlm=={VERSION}"]
        subprocess.run(download, check=True)
        with tarfile.open(Path(folder) / f"kenlm-{VERSION}.tar.gz") as archive:
            archive.extractall(folder, filter="data")
        root = Path(folder) / f"kenlm-{VERSION}"
        units = {"first.cc": "", "second.cc": ""}
        for file in (file for pattern in SOURCES for file in sorted(root.glob(pattern))):
            if not file.stem.endswith(("main", "test")):
                is_apart = file.stem in APART or file.parent.name in APART
                units["second.cc" if is_apart else "first.cc"] += f'#include "{file}"\n'
        for name, text in units.items():
            (root / name).write_text(text)
        flags = ["-w", "-shared", "-fPIC", "-std=c++11", "-DNDEBUG", "-DKENLM_MAX_ORDER=6"]
        includes = ["-I.", f"-I{sysconfig.get_path('include')}"]
        subprocess.run(["c++", *flags, *includes, *units, "python/kenlm.cpp", "-o", target], cwd=root, check=True)


def load_kenlm():
    if importlib.util.find_spec("kenlm") is None:
        build(Path(sysconfig.get_path("platlib")) / f"kenlm{sysconfig.get_config_var('EXT_SUFFIX')}")
        importlib.invalidate_caches()
    return importlib.import_module("kenlm")
