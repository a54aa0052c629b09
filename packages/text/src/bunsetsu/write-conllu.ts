// Writes a bunsetsu tree as CoNLL-U. A chunk's words depend on its head word, and arcs between chunks have no label.

import { type ConlluWord, formatConllu } from '../annotated/write.ts';
import { ANTICIPATED, type AnalysedBunsetsu, wordsWithGaps } from './tree.ts';

/** The first that matches an IPADIC tag gives its UPOS, and its relation to the head word of its chunk. */
const UNIVERSAL: [tag: RegExp, upos: string, relation: string][] = [
  [/^名詞-固有名詞/, 'PROPN', 'compound'],
  [/^名詞-代名詞/, 'PRON', 'compound'],
  [/^名詞-数/, 'NUM', 'compound'],
  [/^(形容詞|名詞-形容動詞語幹)/, 'ADJ', 'dep'],
  [/^(名詞|接頭詞|記号-アルファベット)/, 'NOUN', 'compound'],
  [/^(助動詞|動詞-(非自立|接尾))/, 'AUX', 'aux'],
  [/^動詞/, 'VERB', 'dep'],
  [/^助詞-接続助詞/, 'SCONJ', 'mark'],
  [/^助詞-終助詞/, 'PART', 'mark'],
  [/^助詞/, 'ADP', 'case'],
  [/^副詞/, 'ADV', 'dep'],
  [/^連体詞/, 'DET', 'dep'],
  [/^接続詞/, 'CCONJ', 'dep'],
  [/^(感動詞|フィラー)/, 'INTJ', 'dep'],
  [/^記号-(句点|読点|括弧)/, 'PUNCT', 'punct'],
  [/^記号/, 'SYM', 'dep'],
];

/** Every line ends in a newline. One more makes the blank line that ends a sentence. */
export function formatBunsetsuConllu(id: string, chunks: readonly AnalysedBunsetsu[]): string {
  let count = 0;
  const headIds = chunks.map(({ words }) => {
    count += words.length;
    return (
      count -
      words.length +
      1 +
      Math.max(
        0,
        words.findIndex(({ isHead }) => isHead),
      )
    );
  });
  const rows: ConlluWord[] = [];
  for (const [index, chunk] of chunks.entries()) {
    for (const [place, { word, gap }] of wordsWithGaps(chunk).entries()) {
      const [, upos = 'X', inner = 'dep'] = UNIVERSAL.find(([pattern]) => pattern.test(word.tag)) ?? [];
      const isHead = rows.length + 1 === headIds[index];
      const head = isHead ? (headIds[chunk.head] ?? 0) : headIds[index];
      const toCome = isHead && chunk.head >= chunks.length ? [`${ANTICIPATED}=${chunk.head - chunks.length}`] : [];
      rows.push({
        form: word.text,
        lemma: word.lemma,
        upos,
        xpos: word.tag,
        head,
        relation: head === 0 ? 'root' : isHead ? 'dep' : inner,
        notes: [...toCome, `BunsetuBILabel=${place === 0 ? 'B' : 'I'}`],
        spaceAfter: /\p{White_Space}/u.test(gap),
      });
    }
  }
  return formatConllu(id, rows);
}
