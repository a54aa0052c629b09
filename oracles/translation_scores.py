"""NLTK's NIST score and edit distance, for packages/text/test/metrics.test.ts."""

import json
import random
from pathlib import Path

from lib.sample_text import ENGLISH
from nltk import edit_distance
from nltk.translate.nist_score import corpus_nist
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

OUTPUT = Path(__file__).parent.parent / "packages/text/test/fixtures/nltk.json"
rng = random.Random(1)
tokenise = Tokenizer13a()


def garble(text, dropped):
    words = text.split(" ")
    return " ".join(rng.choice(words) if rng.random() < 0.2 else word for word in words if rng.random() >= dropped)


def case(dropped):
    # With several references NLTK takes the best one, where the NIST script pools them, so there is only one here.
    hypotheses = [garble(text, dropped) for text in ENGLISH]
    words, references = ([tokenise(text).split() for text in texts] for texts in (hypotheses, ENGLISH))
    edits = sum(map(edit_distance, words, references))
    return {
        "hypotheses": hypotheses,
        "nist": corpus_nist([[reference] for reference in references], words),
        "mwer": 100 * edits / sum(map(len, references)),
    }


OUTPUT.write_text(json.dumps({"references": ENGLISH, "cases": [case(0), case(0.3)]}) + "\n")
