"""sacreBLEU's scores and paired tests, for packages/text/test/metrics.test.ts."""

import json
import random
from pathlib import Path

from lib.sample_text import AWKWARD, ENGLISH, FRENCH
from sacrebleu import BLEU, CHRF
from sacrebleu.significance import PairedTest

OUTPUT = Path(__file__).parent.parent / "packages/text/test/fixtures/sacrebleu.json"
METRICS = {"bleu": BLEU(), "characterBleu": BLEU(tokenize="char"), "chineseBleu": BLEU(trg_lang="zh"), "chrf": CHRF()}
ODD = [
    "R&amp;D &quot;costs&quot; 1,000.50-2 <skipped>(net)",
    "a.b,c 3.d e,4 5-6 x-\ny\x1cz\x85w\ufeffv",
    "No",
    "end-\n",
]
rng = random.Random(1)


def garble(text, rate):
    words = text.split(" ")
    return " ".join(rng.choice(words + ["", "so"]) if rng.random() < rate else word for word in words)


def case(hypotheses, references):
    scores = {name: metric.corpus_score(hypotheses, references).score for name, metric in METRICS.items()}
    return {"hypotheses": hypotheses, "references": list(zip(*references, strict=True)), "scores": scores}


texts = ENGLISH + FRENCH[:4] + AWKWARD + ODD
cases = [
    case([garble(text, 0.3) for text in texts], [texts]),
    case([garble(text, 0.3) for text in texts], [[garble(text, 0.3) for text in texts] for _ in range(3)]),
    *(case([garble(text, 0.5)], [[text], [garble(text, 0.3)]]) for text in ODD + ENGLISH[:4]),
    case(
        ["小猫在窗边睡觉，它有3.5公斤重。", " 1,5 “OK”—&amp; 𠮷野家 カナ。2."],
        [["小猫在窗户边睡觉,它有3.5公斤。", "1,5 “OK”—&amp; 𠮷𠮷野家 カナ。2."]],
    ),
    case([" ".join(f"a{chr(code)}b" for code in range(0x1F00, 0x10000, 97) if code >> 11 != 27)], [["a b a b"]]),
    case(["", ""], [ENGLISH[:2]]),
    case(["window the near sleeping"], [ENGLISH[:1]]),
    case(["The kitten is"], [ENGLISH[:1]]),
    case(["a b c d e"], [["a b c d"], ["a b c d e f"]]),
    case(["some words here", "a longer sentence"], [["", "a"]]),
]

references = ENGLISH * 4
systems = {
    "baseline": [garble(text, 0.3) for text in references],
    "system": [garble(text, 0.25) for text in references],
}
p_values = {
    kind: PairedTest(list(systems.items()), {"BLEU": BLEU()}, [references], kind, 20_000)()[1]["BLEU"][1].p_value
    for kind in ("bs", "ar")
}
paired = {**systems, "references": references, "pValues": p_values}
OUTPUT.write_text(json.dumps({"cases": cases, "paired": paired}) + "\n")
