"""SimulEval's scores of the logs that `foreword eval --instances` writes, for packages/plugins/simul/test."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from simuleval import options
from simuleval.evaluator import SentenceLevelEvaluator

FIXTURES = Path(__file__).parent.parent / "packages/plugins/simul/test/fixtures"
BY_CHARACTER = ["--eval-latency-unit", "char", "--sacrebleu-tokenizer", "char"]


def scores(log):
    """As `simuleval --score-only`, before it rounds."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(log, Path(folder) / "instances.log")
        sys.argv = ["simuleval", "--score-only", "--output", folder, "--source-type", "text", "--target-type", "text"]
        sys.argv += ["--latency-metrics", "AL", "LAAL", "DAL", "AP", *(BY_CHARACTER if "-ja" in log.stem else [])]
        parser = options.general_parser()
        options.add_evaluator_args(parser)
        options.add_scorer_args(parser)
        options.add_dataloader_args(parser)
        evaluator = SentenceLevelEvaluator.from_args(parser.parse_args())
        return {name.lower(): value for name, value in {**evaluator.quality, **evaluator.latency}.items()}


found = {log.stem: scores(log) for log in sorted(FIXTURES.glob("*.jsonl"))}
(FIXTURES / "simuleval.json").write_text(json.dumps(found) + "\n")
