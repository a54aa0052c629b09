// Shows the model a sentence in ordinary case and width, and gives the translation the sentence's own style.

import { writesSpaces } from '@foreword/text';
import { copied, type Draft, edited, type Request, type Stage, withSource } from '../draft.ts';
import type { Task } from '../engine.ts';
import { folded, lexiconOf } from '../languages/index.ts';
import { isKept, unaccented } from '../resources/glossary.ts';
import { type Edit, editsOf, type Range, Rewrite } from '../rewrite.ts';
import type { Setting } from '../setting.ts';
import { capitalised, isAcronym, isName, usualSpelling } from './truecase.ts';

/** A word with a digit or an underscore is a code, whose case matters. */
const WORD = /(?<![\p{L}\p{M}\p{N}_])[\p{L}\p{M}]+(?![\p{L}\p{M}\p{N}_])/gu;
const FIRST_WORD = /(?<=^[^\p{L}\p{N}\p{Co}]{0,8})[\p{L}\p{M}]+(?![\p{L}\p{M}\p{N}_]|[./\\@]\p{L})/gu;
const WIDE_WORD = /[Ａ-Ｚａ-ｚ]{2,}/g;
/** The share of a sentence's letters from which a style is the whole sentence's. */
const MOSTLY = 0.8;
/** A word in capitals among ordinary ones is an acronym, unless the model knows it this much better in lower case. */
const SHOUTED = 8;

const count = (text: string, pattern: RegExp) => text.length - text.replace(pattern, '').length;
const inCapitals = (word: string) => /\p{Lu}/u.test(word) && !/(?!ß)\p{Ll}/u.test(word);

/** Composed accents, single spaces, no soft hyphens, and ASCII for its full-width forms. */
function normalised(text: string, language: string): Rewrite {
  const odd = writesSpaces(language) ? '！-～' : '０-９Ａ-Ｚａ-ｚ';
  const pattern = new RegExp(`\\P{M}\\p{M}+|[\\s\\u0085]+|[\\u00ad\\u200b\\ufeff${odd}]`, 'gu');
  return new Rewrite(
    text,
    editsOf(text, pattern, (found) => {
      if (/^[\s\u0085]+$/.test(found)) return ' ';
      return found
        .replace(/[\u00ad\u200b]/, '')
        .replace(/[！-～]/, (wide) => wide.normalize('NFKC'))
        .normalize('NFC');
    }),
  );
}

export class Style implements Stage {
  readonly #text: string;
  readonly #setting: Setting;
  readonly #inner: Stage;
  /** From the plain sentence back to the given one. */
  readonly #back: Rewrite[];
  /** Where the plain sentence was in that style. */
  readonly #capitals: Range[] | 'all';
  readonly #wide: Range[] | 'all';
  readonly #wideSpaces: boolean;
  readonly #wasLowerCase: boolean;

  constructor(text: string, setting: Setting, stageFor: (plain: string) => Stage) {
    const { languages, sourceFamiliarity, targetFamiliarity } = setting;
    const narrow = normalised(text, languages[0]);
    const letters = count(narrow.text, /(?!ß)\p{LC}/gu);
    const isCased = letters > count(narrow.text, /\p{Lo}/gu);
    const isCapitals =
      isCased && /\p{Lu}\p{Lu}/u.test(narrow.text) && count(narrow.text, /\p{Lu}/gu) > MOSTLY * letters;
    const first = [...narrow.text.matchAll(FIRST_WORD)][0];
    const canRead = (word: string) => sourceFamiliarity?.(word) !== Number.NEGATIVE_INFINITY;
    const startsLow = first !== undefined && /^[\p{Ll}\p{M}]+$/u.test(first[0]);
    this.#wasLowerCase = startsLow && targetFamiliarity !== undefined && canRead(capitalised(first[0]));
    const named = glossarySpellings(narrow.text, setting, isCapitals);
    const shouted = isCapitals ? [] : shoutedWords(narrow.text, setting).filter(({ start }) => !named.has(start));

    const recased = new Rewrite(
      narrow.text,
      editsOf(narrow.text, WORD, (word, at) => {
        const hasLostCase = isCapitals
          ? inCapitals(word)
          : (setting.isUncased && this.#wasLowerCase) || shouted.some(({ start }) => start === at);
        // What follows an apostrophe is mostly an ending, as in `I'LL`.
        const isEnding = /\p{L}['’]$/u.test(narrow.text.slice(Math.max(0, at - 2), at)) && word.length < 3;
        const usual = !hasLostCase
          ? word
          : isEnding
            ? word.toLowerCase()
            : isAcronym(narrow.text.slice(Math.max(0, at - 5), at + word.length), languages[0])
              ? word.toUpperCase()
              : (named.get(at) ?? usualSpelling(word, languages[0], sourceFamiliarity));
        const startsSentence =
          at === first?.index && (this.#wasLowerCase || (hasLostCase && canRead(capitalised(usual))));
        return startsSentence ? capitalised(usual) : usual;
      }),
    );
    const wideWords = [...text.matchAll(WIDE_WORD)].map(({ 0: word, index }) => ({
      start: index,
      end: index + word.length,
    }));
    const isWide = isCased && count(text, /[Ａ-Ｚａ-ｚ]/g) > MOSTLY * count(narrow.text, /[A-Za-z]/g);
    this.#text = text;
    this.#setting = setting;
    this.#inner = stageFor(recased.text);
    this.#back = [recased.inverse(), narrow.inverse()];
    this.#capitals = isCapitals ? 'all' : shouted.map((word) => recased.range(word));
    // Japanese sets Latin letters in full width as a matter of course, which is no style to keep.
    this.#wide = isWide ? 'all' : isCased ? wideWords.map((word) => recased.range(narrow.range(word))) : [];
    this.#wideSpaces = text.includes('\u3000');
  }

  *translate(request: Request): Task<Draft[]> {
    const { typed = '' } = request;
    const narrow = normalised(typed, this.#setting.languages[1]);
    const recased = new Rewrite(narrow.text, yield* this.#recasing(narrow.text, request));
    const drafts = yield* this.#inner.translate({ ...request, typed: request.typed && recased.text });
    // A user who types in another style is followed.
    const keepsCapitals = this.#capitals !== 'all' || !/(?!ß)\p{Ll}/u.test(narrow.text);
    const keepsWidth = this.#wide !== 'all' || !/[A-Za-z]/.test(typed);
    return drafts.map((plain) => {
      if (plain.parts.length === 0 && plain.text === this.#back[0]!.inverse().text && this.#text.startsWith(typed)) {
        return { ...copied(this.#text), faults: plain.faults };
      }
      if (typed === '' && plain.text === this.#back[0]!.inverse().text) {
        // What the model only copied keeps its own case and spaces.
        const restored = this.#back.reduce((draft, back) => edited(draft, back.inverse().undo), plain);
        return this.#back.reduce(withSource, restored);
      }
      const capitals = keepsCapitals
        ? restyled(plain, this.#capitals, recased.text.length, /\p{Ll}/gu, (letter) => letter.toUpperCase())
        : [];
      const cased = edited(plain, [...recased.undo, ...(typed === '' ? this.#lowered(plain) : []), ...capitals]);
      const narrowSigns = this.#wideSpaces ? /[ -~]/g : /[!-~]/g;
      const widths = keepsWidth ? restyled(cased, this.#wide, narrow.text.length, narrowSigns, widened) : [];
      return this.#back.reduce(withSource, edited(cased, [...narrow.undo, ...widths]));
    });
  }

  /** The edits that give typed text the case of the model's own words. */
  *#recasing(typed: string, { complete }: Request): Task<Edit[]> {
    const { languages, targetFamiliarity } = this.#setting;
    const hasCapitals = this.#capitals === 'all' || this.#capitals.length > 0;
    if (typed === '' || !(hasCapitals || this.#wasLowerCase)) return [];
    const [suggestion] = hasCapitals ? yield* this.#inner.translate({ count: 1, complete }) : [];
    const suggested = suggestion?.text.match(WORD) ?? [];
    const first = [...typed.matchAll(FIRST_WORD)][0]?.index;
    let place = 0;
    return editsOf(typed, WORD, (word, at) => {
      const isBegun = at + word.length === typed.length;
      const own = suggested[place++] ?? '';
      if (hasCapitals && inCapitals(word)) {
        const fits = Array.from(own, (_, i) => own.slice(0, i + 1)).find((start) => start.toUpperCase() === word);
        if (fits && (isBegun || fits === own)) return fits;
      }
      const isRecased = this.#capitals === 'all' && inCapitals(word);
      const usual = isRecased ? usualSpelling(word, languages[1], isBegun ? undefined : targetFamiliarity) : word;
      return at === first ? capitalised(usual) : usual;
    });
  }

  /** The first capital goes again, unless that word always has one. */
  #lowered({ text }: Draft): Edit[] {
    if (!this.#wasLowerCase) return [];
    const { languages, targetFamiliarity } = this.#setting;
    return editsOf(text, FIRST_WORD, (word) => {
      const lower = word.toLowerCase();
      return word === capitalised(lower) &&
        !isName(word, languages[1], targetFamiliarity!, this.#text.toLowerCase().startsWith(`${lower} `))
        ? lower
        : word;
    });
  }
}

/** By their offsets, the words of terms that the glossary spells with capitals or accents. Among capitals, `WHO` may be `who`. */
function glossarySpellings(text: string, { glossary, languages }: Setting, isCapitals: boolean): Map<number, string> {
  const terms = glossary?.find(text, languages[0]).filter(({ source }) => !(isCapitals && /^\p{Lu}+$/u.test(source)));
  return new Map(
    terms?.flatMap((term) => {
      const own = term.source.match(WORD) ?? [];
      return [...term.text.matchAll(WORD)].flatMap(({ 0: word, index }) => {
        const spelling = own.find((other) => unaccented(other.toUpperCase()) === unaccented(word));
        const isNeeded = spelling && (isKept(term) || /.\p{Lu}/u.test(spelling) || spelling.toUpperCase() !== word);
        return isNeeded ? [[term.start + index, spelling] as const] : [];
      });
    }),
  );
}

/** Words in capitals that are stressed, and no acronyms: a negation, or words that the model knows only in lower case. */
function shoutedWords(text: string, { languages: [language], sourceFamiliarity }: Setting): Range[] {
  if (!/\p{Lu}{3}/u.test(text)) return [];
  const { negation } = lexiconOf(language);
  const negations = new Set(negation ? Array.from(folded(text).matchAll(negation.sure), ({ index }) => index) : []);
  const words = [...text.matchAll(WORD)];
  const isLoud = (at: number) => inCapitals(words[at]?.[0] ?? '') && words[at]![0].length > 1;
  return words.flatMap(({ 0: word, index: start }, at) => {
    if (!isLoud(at) || /^-\d/.test(text.slice(start + word.length, start + word.length + 2))) return [];
    const gain = sourceFamiliarity ? sourceFamiliarity(word.toLowerCase()) - sourceFamiliarity(word) : 0;
    const inRun = isLoud(at - 1) || isLoud(at + 1);
    const isShouted = negations.has(start) || (inRun && gain > 0) || (word.length > 3 && gain > SHOUTED);
    return isShouted ? { start, end: start + word.length } : [];
  });
}

const widened = (sign: string) => (sign === ' ' ? '\u3000' : String.fromCharCode(sign.charCodeAt(0) + 0xfee0));

/** Changes the characters after `from`: all of them, or those of the words that translate the `styled` source. */
function restyled(
  draft: Draft,
  styled: Range[] | 'all',
  from: number,
  pattern: RegExp,
  change: (found: string) => string,
): Edit[] {
  if (styled.length === 0) return [];
  const isStyled = (source: number) => {
    const word = draft.sourceWords[source]!;
    return styled === 'all' || styled.some(({ start, end }) => start < word.end && word.start < end);
  };
  const share = ({ links }: Draft['words'][number]) =>
    links.reduce((sum, [i, weight]) => sum + (isStyled(i) ? weight : 0), 0);
  const ranges =
    styled === 'all' ? [{ start: 0, end: draft.text.length }] : draft.words.filter((word) => share(word) > 0.5);
  return editsOf(draft.text, pattern, (found, at) =>
    at >= from && ranges.some(({ start, end }) => start <= at && at < end) ? change(found) : found,
  );
}
