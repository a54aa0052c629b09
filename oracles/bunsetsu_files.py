"""How rhoknp and conllu read the trees that we write, for packages/text/test/bunsetsu.test.ts."""

import json
from pathlib import Path

import conllu
from rhoknp import Sentence

FOLDER = Path(__file__).parent.parent / "packages/text/test/fixtures/bunsetsu"


def read_knp(block):
    phrases = Sentence.from_knp(block + "\nEOS\n").phrases
    return [{"text": phrase.text, "head": phrase.parent.index if phrase.parent else -1} for phrase in phrases]


def read_conllu(sentence):
    sentence.to_tree()
    return [f"{word['form']} {word['head']} {word['misc']['BunsetuBILabel']}" for word in sentence]


parsed = {
    "knp": [read_knp(block) for block in (FOLDER / "written.knp").read_text(encoding="utf-8").split("\nEOS\n")[:-1]],
    "conllu": [read_conllu(each) for each in conllu.parse((FOLDER / "written.conllu").read_text(encoding="utf-8"))],
}
(FOLDER / "parsed.json").write_text(json.dumps(parsed, ensure_ascii=False) + "\n", encoding="utf-8")
