// The user's terms, and where they stand in a text.

import type { FoundTerm, Term, TermBase } from '@foreword/core';
import { type Span, spanOf } from '@foreword/text';
import { isFormOf, plainForms } from './inflect.ts';

/** Hyphens and apostrophes part words, so `e-mail` is found as `e mail`, and `école` in `l'école`. */
const WORD =
  /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}ー]|(?:(?![\p{sc=Han}\p{sc=Hira}\p{sc=Kana}ー])[\p{L}\p{M}\p{N}])+|[^\s\p{Pd}'’]/gu;

type Word = Span & { key: string };

interface Entry extends Term {
  targets: string[];
  words: Word[];
}

function wordsOf(text: string): Word[] {
  return Array.from(text.matchAll(WORD), ({ 0: word, index }) => ({
    ...spanOf(text, index, index + word.length),
    key: word.normalize('NFKC').toLowerCase().replaceAll('œ', 'oe'),
  }));
}

/** Capitals are often typed without their accents. */
export const unaccented = (text: string): string => text.normalize('NFD').replace(/(?<=\p{sc=Latin})\p{M}+/gu, '');

/** Single spaces, and none after an elided word, where tokenised text has one. */
const tidy = (text: string) =>
  text
    .normalize('NFC')
    .trim()
    .replace(/\s+/g, ' ')
    .replace(/(?<=(?:^| )(?:\p{L}|qu)['’]) /gu, '');

export class Glossary implements TermBase {
  /** It changes with the terms, so that streams know to look again. */
  version = 0;
  readonly #entries = new Map<string, Entry>();
  /** For each language that was asked about, the entries by the plain forms of their first word. */
  readonly #indexes = new Map<string, Map<string, Entry[]>>();

  constructor(terms: Iterable<Term> = []) {
    for (const term of terms) this.add(term);
  }

  /** A term that is there already gets more allowed forms. One whose target is its source is not translated. */
  add(term: Term): void {
    const source = tidy(term.source);
    const targets = [...(this.#entries.get(source)?.targets ?? []), ...term.targets.map(tidy)].filter(Boolean);
    if (source === '' || targets.length === 0) return;
    this.#entries.set(source, { source, targets: [...new Set(targets)], words: wordsOf(source) });
    this.#changed();
  }

  clear(): void {
    this.#entries.clear();
    this.#changed();
  }

  /** In order. Of terms that overlap, the one that starts first wins, and then the longest. */
  find(text: string, language: string): FoundTerm[] {
    if (this.#entries.size === 0) return [];
    const index = this.#indexFor(language);
    const words = wordsOf(text);
    const found: FoundTerm[] = [];
    for (let at = 0; at < words.length; at++) {
      const entries = new Set(
        plainForms(words[at]!.key, language).flatMap((form) => index.get(unaccented(form)) ?? []),
      );
      const [best] = [...entries]
        .map((entry) => ({ entry, fit: fitOf(entry, words.slice(at, at + entry.words.length), language) }))
        .filter(({ fit }) => fit > 0)
        .sort((a, b) => b.entry.words.length - a.entry.words.length || b.fit - a.fit);
      if (!best) continue;
      const { source, targets, words: own } = best.entry;
      const span = spanOf(text, words[at]!.start, words[at + own.length - 1]!.end);
      found.push({ ...span, source, targets, isInflected: best.fit === INFLECTED });
      at += own.length - 1;
    }
    return found;
  }

  #changed(): void {
    this.version++;
    this.#indexes.clear();
  }

  #indexFor(language: string): Map<string, Entry[]> {
    let index = this.#indexes.get(language);
    if (index) return index;
    index = new Map();
    for (const entry of this.#entries.values()) {
      for (const form of entry.words[0] ? plainForms(entry.words[0].key, language).map(unaccented) : []) {
        if (index.has(form)) index.get(form)!.push(entry);
        else index.set(form, [entry]);
      }
    }
    this.#indexes.set(language, index);
    return index;
  }
}

const [INFLECTED, RECASED, EXACT] = [1, 2, 3];

export const isKept = ({ source, targets }: Term): boolean => targets.length === 1 && targets[0] === source;

/** 0 if the words are not the term. A name or an acronym needs its capitals: `WHO` is not `who`, nor `Word` `word`. */
function fitOf(entry: Entry, words: readonly Word[], language: string): number {
  const fits = entry.words.map((own, i) => {
    const word = words[i];
    if (word?.text === own.text) return EXACT;
    const needsCapital = /.\p{Lu}/u.test(own.text) || (isKept(entry) && /\p{Lu}/u.test(own.text));
    if (!word || (needsCapital && !word.text.startsWith(own.text) && word.text !== own.text.toUpperCase())) return 0;
    const isBare = word.text.length > 1 && word.text === unaccented(word.text.toUpperCase());
    const key = isBare ? unaccented(own.key) : own.key;
    // A term of one word is taken for a noun.
    const wordClass = entry.words.length === 1 ? 'noun' : 'any';
    return word.key === key ? RECASED : isFormOf(word.key, key, language, wordClass) ? INFLECTED : 0;
  });
  return Math.min(...fits);
}

/** Where a translation has one of the term's forms. With several, only those are allowed; a single one may be inflected. */
export function usesOf({ targets }: Term, text: string, language: string): Span[] {
  const words = wordsOf(text);
  const forms = targets
    .map(wordsOf)
    .filter(({ length }) => length > 0)
    .sort((a, b) => b.length - a.length);
  const uses: Span[] = [];
  for (let at = 0; at < words.length; at++) {
    const fits = ({ key }: Word, i: number) => {
      const word = words[at + i]?.key;
      return word === key || (word !== undefined && targets.length === 1 && isFormOf(word, key, language));
    };
    const form = forms.find((own) => own.every(fits));
    if (!form) continue;
    uses.push(spanOf(text, words[at]!.start, words[at + form.length - 1]!.end));
    at += form.length - 1;
  }
  return uses;
}
