// What the parser knows of one bunsetsu: its head word, its function words, and the features made of them.

import type { Morpheme, Span } from '@foreword/text';
import { scriptsOf, type Word } from './words.ts';

export interface Phrase {
  words: readonly Word[];
  /** The last independent word; of noun+する, the noun. */
  head: Word;
  /** The head in dictionary form, with its suffixes. Noun+する is one word. */
  headWord: string;
  /** How it ends: its last particle, or else its last word's inflection or part of speech. */
  marker: string;
  script: string;
  isPredicate: boolean;
  hasComma: boolean;
  /** Brackets opened less brackets closed. */
  opened: number;
}

/** What a network reads: a whole sentence, or as much of one as has been heard. */
export interface Utterance {
  phrases: readonly Phrase[];
  complete: boolean;
}

const LIGHT_VERBS = new Set(['する', 'できる', '出来る', 'いたす', '致す', 'なさる']);
const COMMAS = new Set(['、', ',']);

const isSymbol = ({ pos }: Word) => pos === '記号';
const isFunctionWord = ({ pos }: Word) => pos === '助詞' || pos === '助動詞';
const isNounSuffix = (word?: Word) => word?.pos === '名詞' && word.subPos === '接尾' && word.detail !== '助動詞語幹';
const isIndependent = (word: Word) =>
  !isSymbol(word) && !isFunctionWord(word) && !['非自立', '接尾', '特殊'].includes(word.subPos);

function mainWords(words: readonly Word[]): readonly Word[] {
  if (!words.some(({ isAside }) => isAside)) return words;
  const main = words.filter(({ isAside }) => !isAside);
  return main.length > 0 ? main : words;
}

/** As in the paper, a dependent word is the head only of a chunk that has no other. */
function findHead(words: readonly Word[]): Pick<Phrase, 'head' | 'headWord'> {
  let index = words.findLastIndex(isIndependent);
  if (index < 0) index = words.findIndex((word) => !isSymbol(word) && !isFunctionWord(word));
  if (index < 0) index = Math.max(0, words.findIndex(isFunctionWord));
  const isLight = LIGHT_VERBS.has(words[index]!.lemma) && words[index - 1]?.pos === '名詞';
  let [first, last] = isLight ? [index - 1, index - 1] : [index, index];
  while (isLight && first > 0 && isNounSuffix(words[first])) first--;
  while (words[first]!.pos === '名詞' && isNounSuffix(words[last + 1])) last++;
  const stem = words.slice(first, last + 1).map(({ lemma }) => lemma);
  return { head: words[first]!, headWord: stem.join('') + (isLight ? 'する' : '') };
}

/** Takes at least one word. */
export function phraseOf(words: readonly Word[]): Phrase {
  const main = mainWords(words);
  const { head, headWord } = findHead(main);
  const last = main.findLast((word) => !isSymbol(word)) ?? head;
  const count = (subPos: string) => main.filter((word) => word.subPos === subPos).length;
  return {
    words,
    head,
    headWord,
    marker: last.pos === '助詞' ? last.key : `/${last.form === '*' ? last.pos : last.form}`,
    script: scriptsOf(head.key),
    isPredicate: main.some(({ form }) => form !== '*'),
    hasComma: COMMAS.has(main.at(-1)!.key),
    opened: count('括弧開') - count('括弧閉'),
  };
}

/** A phrase's words as results show them, in a text where its sentence starts at `offset`. */
export function morphemesOf({ words, head }: Phrase, offset = 0): (Morpheme & Span)[] {
  return words.map((word) => {
    const { text, start, end, pos, subPos, detail, lemma, reading, conjugation, form } = word;
    const tag = pos + (subPos === '*' ? '' : `-${subPos}`) + (detail === '*' ? '' : `-${detail}`);
    const morpheme: Morpheme & Span = { text, start: offset + start, end: offset + end, tag, lemma };
    if (reading !== '*') morpheme.reading = reading;
    if (form !== '*') Object.assign(morpheme, { conjugation, form });
    if (word === head) morpheme.isHead = true;
    return morpheme;
  });
}

/** The names of the embeddings that add up to a phrase's vector. */
export function featuresOf({ words, head, headWord, marker, script, hasComma }: Phrase): string[] {
  const main = mainWords(words);
  const plain = main.filter((word) => !isSymbol(word));
  const tag = ({ pos, subPos, detail }: Word) => pos + subPos + detail;
  const named = (word: Word) => (word.subPos === '数' ? '0' : word.lemma);
  const place = main.indexOf(head);
  const tail = main.slice(place + 1).filter((word) => !isSymbol(word));
  const content = plain.findLast((word) => !isFunctionWord(word)) ?? head;
  const [first = head, last = head] = [plain[0], plain.at(-1)];
  return [
    `h${named(head)}`,
    `t${tag(head)}`,
    `c${headWord.replace(/(?<=.)する$/, '').at(-1)}`,
    `s${script}`,
    `u${tag(content)}`,
    `m${marker}${hasComma ? '、' : ''}`,
    `l${tag(last)}${last.form}${isFunctionWord(last) ? last.key : ''}`,
    `k${content.pos}${content.subPos}${marker}${hasComma ? '、' : ''}`,
    `f${tail.map((word) => (isNounSuffix(word) ? '' : word.key)).join('')}`,
    `n${Math.min(place, 4)}`,
    ...(first === head ? [] : [`b${named(first)}`, `a${tag(first)}`]),
    ...tail.map((word) => `w${named(word)}`),
    ...main.filter(isSymbol).map((word) => `${word === main.at(-1) ? 'e' : 'p'}${word.key}`),
  ];
}
