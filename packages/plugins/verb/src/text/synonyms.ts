// Reads a list of synonyms, and finds which of a model's verbs stand for each other.

import { type Corpus, ForewordError, logSumExp } from '@foreword/core';
import { infinitiveOf } from '../german/forms.ts';

/** For each verb, its own index and those of its synonyms. Sharing a synonym does not make two verbs synonyms. */
export type SynonymSets = readonly (readonly number[])[];

/** Group, noun or predicate, use (2 for never), five fields, then the word. */
const SUDACHI_LINE = /^(\d+),[12],([012]?),(?:[^,]*,){5}([^,]+)/;
/** Open Multilingual Wordnet: synset, part of speech, kind of entry, word. */
const WORDNET_LINE = /^(\d{8})-([a-z])\t[^\t]*\t([^\t]+)/;
const USAGE_NOTE = /\([^)]*\)|"/g;

/** The line's words, and the name of the set that they belong to if it spans several lines. */
function parseLine(line: string): { set?: string; words: string[] } {
  const sudachi = SUDACHI_LINE.exec(line);
  if (sudachi) return { set: sudachi[1], words: sudachi[2] === '2' ? [] : [sudachi[3]!] };
  const wordnet = WORDNET_LINE.exec(line);
  if (wordnet) return { set: wordnet[1], words: wordnet[2] === 'v' ? [wordnet[3]!] : [] };
  // OpenThesaurus has commas inside its terms.
  return { words: line.replace(USAGE_NOTE, '').split(/[;\t]/.test(line) ? /[;\t]/ : /[,、]/) };
}

/** No word holds a CR, so here a lone one ends a line. */
async function* entriesOf(list: Corpus): AsyncGenerator<string> {
  for await (const line of list) yield* line.split('\r');
}

/** The words under which a list may have this verb. */
function headwordsOf(verb: string, language: string): string[] {
  if (language === 'de') return [verb, infinitiveOf(verb)];
  return language === 'ja' ? [verb, verb.replace(/(?<=..)する$/, '')] : [verb];
}

/** Reads OpenThesaurus, Sudachi's synonyms, a Wordnet table, or one set a line with `;`, `,` or tabs between its words. */
export async function readSynonyms(list: Corpus, verbs: readonly string[], language: string): Promise<SynonymSets> {
  const verbsByWord = new Map<string, Set<number>>();
  for (const [index, verb] of verbs.entries()) {
    for (const word of headwordsOf(verb, language))
      verbsByWord.set(word, (verbsByWord.get(word) ?? new Set()).add(index));
  }
  const groups = new Map<string | number, number[]>();
  let joinsTwoWords = false;
  for await (const line of entriesOf(list)) {
    if (line.startsWith('#')) continue;
    const { set = groups.size, words } = parseLine(line.normalize('NFKC'));
    const members = words.flatMap((word) => [...(verbsByWord.get(word.trim()) ?? [])]);
    if (members.length === 0) continue;
    const group = [...(groups.get(set) ?? []), ...members];
    groups.set(set, group);
    joinsTwoWords ||= new Set(group).size > 1;
  }
  if (!joinsTwoWords) {
    throw new ForewordError(
      `${list.name} makes no two of the model's ${verbs.length} verbs synonyms. ` +
        'It should have one set a line, with ; or , or tabs between the verbs.',
    );
  }
  const sets = verbs.map((_, verb) => new Set([verb]));
  // The forms of one German verb mean the same, whether or not the list has that verb.
  for (const group of [...groups.values(), ...verbsByWord.values()]) {
    for (const verb of group) for (const synonym of group) sets[verb]!.add(synonym);
  }
  return sets.map((set) => [...set]);
}

export interface SynonymGroup {
  /** Likeliest first. */
  members: number[];
  /** The log of their summed probability. */
  score: number;
}

/** Puts every verb in one group: the likeliest verb that is left takes its synonyms that are left. Best group first. */
export function groupSynonyms(logProbabilities: Float32Array, sets: SynonymSets): SynonymGroup[] {
  const likelier = (a: number, b: number) => logProbabilities[b]! - logProbabilities[a]! || a - b;
  const taken = new Set<number>();
  const groups: SynonymGroup[] = [];
  for (const leader of [...sets.keys()].sort(likelier)) {
    if (taken.has(leader)) continue;
    const members = sets[leader]!.filter((verb) => !taken.has(verb)).sort(likelier);
    for (const verb of members) taken.add(verb);
    groups.push({ members, score: Math.min(0, logSumExp(members.map((verb) => logProbabilities[verb]!))) });
  }
  return groups.sort((a, b) => b.score - a.score);
}
