"""MeCab's analysis with IPADIC, the paper's tokeniser, for packages/text/test/japanese.test.ts."""

import json
from pathlib import Path

import fugashi
import ipadic

OUTPUT = Path(__file__).parent.parent / "packages/text/test/fixtures/mecab-words.json"
SENTENCES = [
    "祖父は毎朝早く起きて庭の木に水をやっている。",
    "新しい図書館が駅の北側に建設されることになった。",
    "母は「寒い。帰ろう」と言った。",
    "この橋は1850年の洪水で流されたと伝えられている。",
    "会議の資料をコピーしなければならない。",
    "弟は静かな町で小さなパン屋を開いたのである。",
    "駅で  友人を待つ",
    "明日は雨が降らないかもしれません。",
]

tagger = fugashi.GenericTagger(ipadic.MECAB_ARGS)


def describe(word):
    pos, sub_pos, _, _, _, form, lemma = word.feature[:7]
    return " ".join([word.surface, pos, sub_pos, form, word.surface if lemma == "*" else lemma])


analyses = {sentence: [describe(word) for word in tagger(sentence)] for sentence in SENTENCES}
OUTPUT.write_text(json.dumps(analyses, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
