"""GiNZA, for bench/src/parsing.ts. Each line in is a JSON request, and each line out its answer."""

import json
import sys
import time
from importlib.metadata import version

import ginza
import spacy

nlp = spacy.load("ja_ginza")


def as_conllu(document):
    """The rows that give its bunsetsu and their heads."""
    for token in document:
        head = 0 if token.head == token else token.head.i + 1
        notes = f"BunsetuBILabel={ginza.bunsetu_bi_label(token)}" + ("" if token.whitespace_ else "|SpaceAfter=No")
        yield "\t".join([str(token.i + 1), token.text, *"____", str(head), "dep", "_", notes])


def heads_of(chunks):
    """For given chunks: each depends on the chunk that has the head of its highest word."""
    owners = [index for index, chunk in enumerate(chunks) for _ in chunk]
    heads = [-1] * len(chunks)
    for token in sorted(nlp("".join(chunks), disable=["ner"]), key=lambda token: -len(list(token.ancestors))):
        heads[owners[token.idx]] = -1 if token.head == token else owners[token.head.idx]
    return heads


def milliseconds(text):
    start = time.perf_counter()
    # Parsing needs no named entities, and GiNZA is faster without them.
    nlp(text, disable=["ner"])
    return 1000 * (time.perf_counter() - start)


print(json.dumps(f"GiNZA {version('ginza')}, ja_ginza {version('ja_ginza')}"), flush=True)
for line in sys.stdin:
    request = json.loads(line)
    if "parse" in request:
        answer = [row for document in nlp.pipe(request["parse"]) for row in [*as_conllu(document), ""]]
    elif "heads" in request:
        answer = [heads_of(chunks) for chunks in request["heads"]]
    else:
        answer = [milliseconds(text) for text in request["time"]]
    print(json.dumps(answer), flush=True)
