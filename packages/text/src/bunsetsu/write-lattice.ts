// Writes one sentence in KNP's format or as a CaboCha lattice, with no final newline. The analysis is IPADIC's in both.

import { ANTICIPATED, type AnalysedBunsetsu, KNP_ESCAPES, type Morpheme } from './tree.ts';

const SPACE = /([\p{White_Space}\p{Cc}])/u;
/** What some reader would take for the end of a line. */
const LINE_BREAKS = /[^\P{Cc}\t]|[\u2028\u2029]/gu;
const KATAKANA_TO_HIRAGANA = 0x60;

/** Morphemes that join to the chunk's text, with every space one of its own. */
function coverText({ text, words }: AnalysedBunsetsu): Morpheme[] {
  const spaces = (gap: string) => Array.from(gap, (space) => ({ text: space, tag: '記号-空白', lemma: space }));
  let end = 0;
  const covered = words.flatMap((word) => {
    const gap = text.slice(end, text.indexOf(word.text, end));
    end += gap.length + word.text.length;
    const parts = word.text.split(SPACE).filter((part) => part !== '');
    return [...spaces(gap), ...parts.flatMap((part) => (SPACE.test(part) ? spaces(part) : { ...word, text: part }))];
  });
  const plain = (field: string) => field.replace(LINE_BREAKS, ' ');
  return [...covered, ...spaces(text.slice(end))].map((word) => ({
    ...word,
    text: plain(word.text),
    lemma: plain(word.lemma),
  }));
}

function anticipatedNote(chunks: readonly AnalysedBunsetsu[]): string[] {
  const arcs = chunks.flatMap(({ head }, index) => (head >= chunks.length ? `${index}>${head - chunks.length}` : []));
  return arcs.length > 0 ? [`${ANTICIPATED}:${arcs.join(',')}`] : [];
}

function knpLine({ text, tag, lemma, reading, conjugation = '*', form = '*' }: Morpheme): string {
  const [pos, subPos = '*'] = tag.split('-');
  const hiragana = reading?.replace(/[ァ-ヶ]/g, (kana) =>
    String.fromCharCode(kana.charCodeAt(0) - KATAKANA_TO_HIRAGANA),
  );
  const spellings = [text, hiragana ?? text, lemma].map((field) => KNP_ESCAPES.get(field) ?? field);
  // The numbers are ids in JUMAN's grammar, which has none for these tags.
  return [...spellings, pos, 0, subPos, 0, conjugation, 0, form, 0, 'NIL'].join(' ');
}

/** Each chunk is one base phrase. */
export function formatKnp(id: string, chunks: readonly AnalysedBunsetsu[]): string {
  const lines = chunks.flatMap((chunk) => {
    const arc = `${chunk.head < chunks.length ? chunk.head : -1}D`;
    return [`* ${arc}`, `+ ${arc}`, ...coverText(chunk).map(knpLine)];
  });
  return [[`# S-ID:${id}`, ...anticipatedNote(chunks)].join(' '), ...lines, 'EOS'].join('\n');
}

function cabochaLine({ text, tag, lemma, reading, conjugation = '*', form = '*' }: Morpheme): string {
  const [pos, subPos = '*', detail = '*'] = tag.split('-');
  const features = [pos!, subPos, detail, '*', conjugation, form, lemma, ...(reading ? [reading, reading] : [])];
  const quoted = features.map((field) => (/[",]/.test(field) ? `"${field.replaceAll('"', '""')}"` : field));
  return [text, quoted.join(',')].map((field) => field.replaceAll('\t', ' ')).join('\t');
}

export function formatCabocha(chunks: readonly AnalysedBunsetsu[]): string {
  const lines = chunks.flatMap((chunk, index) => {
    const words = coverText(chunk);
    const content = Math.max(
      0,
      words.findLastIndex(({ isHead }) => isHead),
    );
    const functional = Math.max(
      content,
      words.findLastIndex(({ tag }) => /^助(動)?詞/.test(tag)),
    );
    const head = chunk.head < chunks.length ? chunk.head : -1;
    return [`* ${index} ${head}D ${content}/${functional} 0.000000`, ...words.map(cabochaLine)];
  });
  return [...anticipatedNote(chunks).map((note) => `#! ${note}`), ...lines, 'EOS'].join('\n');
}
