// Finds the final verb of a Japanese sentence, as in Li, Grissom II and Boyd-Graber (2020): in its
// dictionary form, without the auxiliaries and copulas after it, and with the noun of noun+する.

import { characters, type JapaneseTokenizer, type JapaneseWord, pairBrackets } from '@foreword/text';
import type { FinalVerb } from './extracted.ts';

/** Nouns that only tie a copula to a verb, as in 行くのだ and 行くようだ. */
const COPULA_NOUNS = new Set(['の', 'ん', 'よう', 'そう', 'みたい', 'わけ', 'はず']);

/** Words that IPADIC may call independent, but that are auxiliaries after these particles. */
const AUXILIARY_AFTER = new Map([
  ['ある', / (([てで]|つつ) ([はも] )?|でも )$/],
  ['ござる', /で ([はも] )?$/],
  ['ない', / (で ([はも] )?|でも )$/],
  ['いる', /て ([はも] )?$/],
  ['おる', /て ([はも] )?$/],
  ['なる', /(て は|ば) $/],
  ['いける', /(て は|ば|ない と) $/],
  ['しれる', /か ?も $/],
  ['知れる', /か ?も $/],
  ['得る', /ざる を $/],
  ['える', /ざる を $/],
]);

/** する, and its potential and polite forms, after which the noun would give the label away. */
const LIGHT_VERBS = new Set(['する', 'できる', '出来る', 'いたす', '致す', 'なさる']);
const LIGHT_VERB_NOUNS = new Set(['サ変接続', '一般', '固有名詞', '形容動詞語幹', '接尾']);
const HONORIFIC_PREFIXES = new Set(['お', 'ご']);

/** The last words before `index`, each followed by a space. The で of 読んで is written て. */
function wordsBefore(words: JapaneseWord[], index: number): string {
  return words
    .slice(Math.max(0, index - 3), index)
    .map(({ key, subPos }) => (key === 'で' && subPos === '接続助詞' ? ' て ' : ` ${key} `))
    .join('')
    .replaceAll('  ', ' ');
}

/** Whether a word can stand between the final verb and the end of the sentence. */
function isAuxiliary(words: JapaneseWord[], index: number): boolean {
  const { pos, subPos, lemma } = words[index]!;
  if (pos === '助動詞') return true;
  if (pos === '助詞') return subPos !== '格助詞' || ['で', 'を', 'と'].includes(lemma);
  if (pos === '名詞') return COPULA_NOUNS.has(lemma);
  if (pos !== '動詞' && pos !== '形容詞') return false;
  const before = wordsBefore(words, index);
  if (subPos === '接尾' || AUXILIARY_AFTER.get(lemma)?.test(before)) return true;
  // IPADIC also calls some main verbs dependent, so the context has to agree.
  return subPos === '非自立' && (words[index - 1]?.pos === '動詞' || / て ([はも] )?$/.test(before));
}

/** Whether a sentence can end in this word. A heading or a clause such as 雨が降り cannot. */
function canEndSentence({ pos, subPos, form, key }: JapaneseWord): boolean {
  if (pos === '助詞') return subPos.includes('終助詞');
  return /基本形|命令/.test(form) || key === 'ず' || key === 'べき';
}

function isOneKanji(word: JapaneseWord | undefined): boolean {
  return /^\p{sc=Han}$/u.test(word?.key ?? '');
}

/** The words that make one verb with `words[index]`, such as the noun of noun+する. */
function stemOf(words: JapaneseWord[], index: number): JapaneseWord[] {
  const { lemma } = words[index]!;
  const noun = words[index - 1];
  if (!noun) return [];
  // A compound that IPADIC lacks comes in pieces: 移+封する, 名+づく.
  if (isOneKanji(noun) && /^(\p{sc=Han}する|づ.+)$/u.test(lemma)) return [noun];
  const takesLightVerb = isOneKanji(noun) || (noun.pos === '名詞' && LIGHT_VERB_NOUNS.has(noun.subPos));
  if (!LIGHT_VERBS.has(lemma) || !takesLightVerb) return [];
  let first = index - 1;
  if (isOneKanji(noun) && isOneKanji(words[first - 1])) first--;
  // A suffix such as the 化 of 一般化する needs its stem, and 再 of 再評価する belongs to the verb.
  while (words[first]!.subPos === '接尾' && words[first - 1]?.pos === '名詞') first--;
  if (words[first - 1]?.pos === '接頭詞') first--;
  return words.slice(first, index);
}

/** The span after the last comma, without closing punctuation or a remark in parentheses. */
function lastClause(sentence: string): { start: number; end: number } {
  const tokens = characters(sentence);
  const openerOf = pairBrackets(tokens);
  let last = tokens.length - 1;
  while (last >= 0 && !/[\p{L}\p{N}、,]/u.test(tokens[last]!.key)) {
    // A bracket around the whole sentence is only punctuation.
    const opener = openerOf.get(last) ?? 0;
    if (opener > 0 && /[」』”’]/.test(tokens[last]!.key)) break;
    last = (opener > 0 ? opener : last) - 1;
  }
  // The analyser starts afresh after a comma, so nothing before one changes what it finds.
  const comma = tokens.findLast((token, index) => index <= last && token.key === '、');
  return { start: comma?.end ?? 0, end: tokens[last]?.end ?? 0 };
}

/** Undefined if the sentence ends in a noun, an adjective, a copula or an unfinished clause. */
export function findFinalVerb(sentence: string, tokenize: JapaneseTokenizer): FinalVerb | undefined {
  const clause = lastClause(sentence);
  // The full stop tells the analyser that the sentence ends, whether or not it was written.
  const words = tokenize(`${sentence.slice(clause.start, clause.end)}。`).slice(0, -1);
  let index = words.length - 1;
  if (index < 0 || !canEndSentence(words[index]!)) return undefined;
  while (index >= 0 && isAuxiliary(words, index)) index--;
  const head = words[index];
  if (!head) return undefined;
  // IPADIC reads 任ぜられる as a noun and a particle; it is a form of 任じる.
  if (isOneKanji(head) && words[index + 1]?.key === 'ぜ' && words[index + 2]?.lemma === 'られる') {
    return { verb: `${head.key}じる`, start: clause.start + head.start };
  }
  if (head.pos !== '動詞') return undefined;
  const { verb, start } = verbAt(words, index);
  return { verb, start: clause.start + start };
}

/** The content verbs that begin before `end`: those of earlier clauses, relative ones included. */
export function earlierJapaneseVerbs(sentence: string, end: number, tokenize: JapaneseTokenizer): FinalVerb[] {
  const words = tokenize(sentence.slice(0, end));
  return words.flatMap(({ pos }, index) => (pos === '動詞' && !isAuxiliary(words, index) ? verbAt(words, index) : []));
}

function verbAt(words: JapaneseWord[], index: number): FinalVerb {
  const head = words[index]!;
  const stem = stemOf(words, index);
  const noun = stem.map(({ key }) => (HONORIFIC_PREFIXES.has(key) ? '' : key)).join('');
  const lemma = noun && LIGHT_VERBS.has(head.lemma) ? 'する' : head.lemma;
  // あり is the classical form of ある, and has an entry of its own.
  return { verb: noun + (lemma === 'あり' ? 'ある' : lemma), start: (stem[0] ?? head).start };
}
