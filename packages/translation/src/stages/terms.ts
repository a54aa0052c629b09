// Makes a sentence's translation use the glossary. A term that the model did not choose is forced where the alignment
// says that it belongs, and the model goes on from there, so that the rest of the sentence agrees with it.

import type { FoundTerm } from '@foreword/core';
import { baseLanguage } from '@foreword/text';
import { lackingTerms, termFaults } from '../checks/terms.ts';
import { type Draft, distinct, type Request, type Stage } from '../draft.ts';
import type { Task } from '../engine.ts';
import { usesOf } from '../resources/glossary.ts';
import { inflections } from '../resources/inflect.ts';
import type { Range } from '../rewrite.ts';
import type { Setting } from '../setting.ts';
import type { Hidden } from './disguise.ts';
import { severityOf } from './sentence.ts';
import { capitalised } from './truecase.ts';

/** How many words before its place are searched again, since an article or an adjective may have to change. */
const LEAD_WORDS = 3;
/** As against other faults. */
const TERM_SEVERITY = 3;
const MOST_FORMS = 24;

export class Terms implements Stage {
  readonly #terms: readonly FoundTerm[];
  readonly #setting: Setting;
  readonly #inner: Stage;
  readonly #hiding: (spans: Hidden[]) => Stage;
  readonly #settled = new Map<boolean | undefined, Draft>();

  /** `hiding` gives the sentence's stage with more spans hidden from the model. */
  constructor(terms: readonly FoundTerm[], setting: Setting, hiding: (spans: Hidden[]) => Stage) {
    this.#terms = terms;
    this.#setting = setting;
    this.#inner = hiding([]);
    this.#hiding = hiding;
  }

  *translate(request: Request): Task<Draft[]> {
    const { typed = '', count, upTo, complete } = request;
    const language = this.#setting.languages[1];
    const withFaults = (draft: Draft) => ({
      ...draft,
      faults: [...draft.faults, ...termFaults(this.#terms, draft.text, language)],
    });
    if (!this.#settled.has(complete) && (complete !== false || typed === '')) {
      const [own] = yield* this.#inner.translate({ count: 1, complete });
      this.#settled.set(complete, yield* this.#enforced(own!, { count: 1, complete }));
    }
    const settled = this.#settled.get(complete);
    const follows = settled && (upTo === 'prefix' ? settled.text === typed : settled.text.startsWith(typed));
    if (follows && count === 1) return [withFaults(settled)];
    // The last word of the typed text may yet grow into another.
    const isDone = upTo === 'prefix' || lackingTerms(this.#terms, typed.replace(/\S+$/, ''), language).size === 0;
    if (isDone && !follows) return (yield* this.#inner.translate(request)).map(withFaults);

    const [own, ...others] = yield* this.#inner.translate({ ...request, upTo: undefined });
    const best = follows ? settled : yield* this.#enforced(own!, request);
    const sound = [own!, ...others].filter((draft) => this.#badness(draft) <= this.#badness(best));
    return distinct([best, ...sound], ({ text }) => text)
      .slice(0, count)
      .map(withFaults);
  }

  #badness(draft: Draft): number {
    const lacking = lackingTerms(this.#terms, draft.text, this.#setting.languages[1]);
    const uses = new Map([...lacking].map(([{ source }, count]) => [source, count]));
    return severityOf(draft) + TERM_SEVERITY * [...uses.values()].reduce((sum, count) => sum + count, 0);
  }

  /** From left to right, since all that follows a forced term is translated anew. */
  *#enforced(own: Draft, { typed = '', complete }: Request): Task<Draft> {
    const language = this.#setting.languages[1];
    const tried = new Set<FoundTerm>();
    let [best, fixed] = [own, typed.length];
    for (;;) {
      const [next] = [...lackingTerms(this.#terms, best.text, language).keys()]
        .filter((term) => !tried.has(term))
        .map((term) => ({ term, place: placeOf(best, term) }))
        .filter(
          ({ term, place }) =>
            !usesOf(term, best.text, language).some(({ start, end }) => start < place.end && place.start < end),
        )
        .sort((a, b) => a.place.start - b.place.start);
      if (!next) break;
      const { term, place } = next;
      tried.add(term);
      // The user has typed something else for it.
      if (place.end <= typed.length) continue;
      for (const request of this.#requestsFor(term, best, place, typed, fixed)) {
        const [draft] = yield* this.#inner.translate({ ...request, count: 1, complete });
        if (this.#badness(draft!) >= this.#badness(best)) continue;
        const use = usesOf(term, draft!.text, language).find(({ end }) => end > request.typed!.length - 1);
        [best, fixed] = [draft!, Math.max(fixed, use?.end ?? 0)];
        break;
      }
    }

    // A model that cannot be led to a term still copies a stand-in.
    const lacking = [...lackingTerms(this.#terms, best.text, language).keys()].filter(
      (term) => placeOf(best, term).end > typed.length,
    );
    if (lacking.length === 0) return best;
    const hidden = [...new Set([...tried, ...lacking])].map(({ text, start, end, ...term }) => ({
      text,
      start,
      end,
      restored: this.#formsOf({ text, start, end, ...term })[0]!,
    }));
    const [draft] = yield* this.#hiding(hidden).translate({ typed: typed || undefined, count: 1, complete });
    return this.#badness(draft!) < this.#badness(best) ? draft! : best;
  }

  /** A search for the term's best place, if the model has one, and then the term simply typed in its aligned place. */
  #requestsFor(
    term: FoundTerm,
    { text, words }: Draft,
    place: Range,
    typed: string,
    fixed: number,
  ): Omit<Request, 'count'>[] {
    const starts = words
      .map(({ start }) => start)
      .filter((start) => start <= place.start && /^[\s(]?$/.test(text[start - 1] ?? ''));
    const lead = text.slice(0, Math.max(fixed, starts.at(-1 - LEAD_WORDS) ?? 0));
    const forms = this.#formsOf(term);
    const before = text.slice(0, Math.max(Math.min(fixed, text.length), place.start));
    const form = /\p{L}/u.test(before) ? forms[0]! : capitalised(forms[0]!);
    const direct =
      place.start < typed.length
        ? text.slice(0, place.start) + form
        : before + (/[\p{LC}\p{N}]$/u.test(before) ? ' ' : '') + form;
    const search = { typed: lead, force: { forms, after: Math.max(0, place.start - lead.length) } };
    return [...(this.#setting.searchesTerms ? [search] : []), ...(direct.startsWith(typed) ? [{ typed: direct }] : [])];
  }

  /** The glossary's own forms first. Where it gives one and the source is inflected, so may its first and last words be. */
  #formsOf({ text, source, targets, isInflected }: FoundTerm): string[] {
    const language = this.#setting.languages[1];
    // A spreadsheet's habit of a first capital says nothing of the term.
    const isHabit = /^\p{Lu}\P{Lu}+$/u.test(source) && /^\p{Ll}/u.test(text) && baseLanguage(language) !== 'de';
    const forms = targets.map((form) => (isHabit && /^\p{Lu}\P{Lu}+$/u.test(form) ? form.toLowerCase() : form));
    if (forms.length > 1 || !(isInflected || baseLanguage(language) === 'de')) return forms;
    const words = forms[0]!.split(' ');
    const endingsOf = (word: string) => [word, ...inflections(word, language)];
    const inflected =
      words.length === 1
        ? endingsOf(words[0]!)
        : endingsOf(words[0]!).flatMap((first) =>
            endingsOf(words.at(-1)!)
              .slice(0, 5)
              .map((last) => [first, ...words.slice(1, -1), last].join(' ')),
          );
    return inflected.slice(0, MOST_FORMS);
  }
}

/** The words in a row that draw most on the term. */
function placeOf({ words, sourceWords, text }: Draft, term: Range): Range {
  const isInside = (i: number) => sourceWords[i]!.start < term.end && sourceWords[i]!.end > term.start;
  let best = { start: text.length, end: text.length, gain: Number.NEGATIVE_INFINITY };
  let [start, gain] = [0, 0];
  for (const word of words) {
    const own = word.links.reduce((sum, [i, weight]) => sum + (isInside(i) ? weight : 0), -0.4);
    [start, gain] = gain > 0 ? [start, gain + own] : [word.start, own];
    if (gain > best.gain) best = { start, end: word.end, gain };
  }
  return best;
}
