// The parser's own output formats. It can train on `knp`, `cabocha` and `conllu`.

import type { Candidate, Format, Result } from '@foreword/core';
import { type AnalysedBunsetsu, formatBunsetsuConllu, formatCabocha, formatKnp } from '@foreword/text';
import { drawArcs, printable } from './arcs.ts';
import type { ParserResult } from './predictor.ts';

type ToCome = ParserResult['anticipated'];

const listed = (candidates: readonly Candidate[]) =>
  candidates.map(({ text, score }) => `${printable(text)} ${(100 * Math.exp(score)).toFixed(1)}%`).join(', ');

function drawSentence(_id: string, chunks: readonly AnalysedBunsetsu[], anticipated: ToCome = []): string {
  const toCome = anticipated.map(({ candidates }) => ({
    text: `〈${candidates[0]?.text ?? '？'}〉`,
    head: -1,
    note: listed(candidates),
  }));
  return `${drawArcs([...chunks, ...toCome])}\n`;
}

/** Each writes one sentence. Where the text ends in a newline, the one that follows it makes a blank line. */
export const TREE_FORMATS = {
  arcs: { description: 'the arcs, drawn for a terminal', write: drawSentence },
  knp: { description: "KNP's format, with IPADIC's tags", write: formatKnp },
  cabocha: {
    description: 'CaboCha lattices',
    write: (_id: string, chunks: readonly AnalysedBunsetsu[]) => formatCabocha(chunks),
  },
  conllu: { description: 'CoNLL-U with BunsetuBILabel', write: formatBunsetsuConllu },
} satisfies Record<string, { description: string; write: typeof drawSentence }>;

/** A result's sentences, each with heads that count from its own first chunk. */
function sentencesOf({ chunks, tokens }: ParserResult): AnalysedBunsetsu[][] {
  const sentences: AnalysedBunsetsu[][] = [];
  let [first, end, next] = [0, 0, 0];
  for (const [index, { text, head }] of (tokens.length > 0 ? chunks : []).entries()) {
    const from = next;
    end += text.length;
    while (next < tokens.length && tokens[next]!.start < end) next++;
    if (index === first) sentences.push([]);
    sentences.at(-1)!.push({ text, head: head < 0 ? head : head - first, words: tokens.slice(from, next) });
    if (head < 0) first = index + 1;
  }
  return sentences;
}

function treeFormat({ description, write }: { description: string; write: typeof drawSentence }): Format {
  return {
    description,
    format: (result, line) =>
      sentencesOf(result as ParserResult)
        .map((chunks, index, { length }) =>
          write(`${line}-${index + 1}`, chunks, index === length - 1 ? result.anticipated : []),
        )
        .join('\n'),
  };
}

function oneLine({ chunks = [], anticipated = [] }: Result): string {
  const heard = chunks.map(({ text, head }) => printable(text) + (head < 0 ? '' : `→${head}`));
  const toCome = anticipated.map(({ candidates }) => `〈${listed(candidates)}〉`);
  return [...heard, ...toCome].map((field, index) => `${index}:${field}`).join('\t');
}

export const formats: Record<string, Format> = {
  text: { description: 'the chunks between tabs, as number:text→head, and then the heads to come', format: oneLine },
  ...Object.fromEntries(Object.entries(TREE_FORMATS).map(([name, format]) => [name, treeFormat(format)])),
  response: {
    description: 'the word that a listener could offer, or an empty line',
    format: (result) => printable((result as ParserResult).response?.text ?? ''),
  },
};
