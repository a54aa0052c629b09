"""How the conllu package reads a treebank and our own output, for packages/text/test/annotated.test.ts."""

import json
from pathlib import Path

import conllu

FOLDER = Path(__file__).parent.parent / "packages/text/test/fixtures/annotated"


def parse(name):
    sentences = conllu.parse((FOLDER / name).read_text(encoding="utf-8"))
    return [{"metadata": sentence.metadata, "words": list(sentence)} for sentence in sentences]


parsed = {name: parse(f"{name}.conllu") for name in ["sample", "written"]}
(FOLDER / "parsed.json").write_text(json.dumps(parsed, ensure_ascii=False) + "\n", encoding="utf-8")
