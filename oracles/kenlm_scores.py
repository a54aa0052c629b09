"""KenLM's scores for the ARPA files in packages/plugins/smt/test/fixtures, for that plugin's lm.test.ts."""

import json
import random
from pathlib import Path

from lib.kenlm_module import load_kenlm

FIXTURES = Path(__file__).parent.parent / "packages/plugins/smt/test/fixtures"
rng = random.Random(1)
kenlm = load_kenlm()
config = kenlm.Config()
config.show_progress = False
config.arpa_complain = kenlm.ARPALoadComplain.NONE


def sentences_for(path):
    """Runs of the file's own n-grams, so that every order is used, with unknown words between some."""
    rows = [line.split("\t") for line in path.read_text(encoding="utf-8").split("\n")]
    ngrams = [[word for word in row[1].split(" ") if word not in ("<s>", "</s>")] for row in rows if len(row) > 1]
    ngrams += [["never-seen"]] * (len(ngrams) // 20 + 1)
    return [" ".join(word for ngram in rng.choices(ngrams, k=length % 5) for word in ngram) for length in range(25)]


scores = {}
for path in sorted(FIXTURES.glob("*.arpa")):
    model = kenlm.Model(str(path), config)
    scores[path.name] = [[sentence, model.score(sentence)] for sentence in sentences_for(path)]
(FIXTURES / "kenlm.json").write_text(json.dumps(scores) + "\n")
