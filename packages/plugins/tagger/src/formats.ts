// The tagger's own output formats. It can train on either.

import type { Format, Result } from '@foreword/core';
import { formatConllu } from '@foreword/text';
import type { TaggedToken, TaggerResult } from './predictor.ts';
import { conlluTags } from './tag-sets.ts';

function sentencesOf(result: Result): TaggedToken[][] {
  const sentences: TaggedToken[][] = [];
  for (const token of (result as TaggerResult).tokens) {
    if (token.startsSentence) sentences.push([]);
    sentences.at(-1)!.push(token);
  }
  return sentences;
}

// Each sentence ends in a newline, and the one that joins it to the next, or that the host adds, makes a blank line.
export const formats: Record<string, Format> = {
  conllu: {
    description: 'CoNLL-U, with sent_id as line-sentence',
    format: (result, line) =>
      sentencesOf(result)
        .map((tokens, index) => {
          const words = tokens.map(({ text, end, tag, lemma, features }, step) => ({
            form: text,
            lemma,
            features,
            ...conlluTags(tag, (result as TaggerResult).tagSet),
            spaceAfter: tokens[step + 1]?.start !== end,
          }));
          return formatConllu(`${line}-${index + 1}`, words);
        })
        .join('\n'),
  },
  tsv: {
    description: 'word<TAB>tag, with a blank line after each sentence',
    format: (result) =>
      sentencesOf(result)
        .map((tokens) => tokens.map(({ text, tag }) => `${text.replace(/\s+/g, ' ')}\t${tag}\n`).join(''))
        .join('\n'),
  },
};
