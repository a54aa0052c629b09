// Makes a sentence's translation use the glossary. A term that the model did not choose is forced where the alignment
// says that it belongs, and the model goes on from there, so that the rest of the sentence agrees with it.

import type { FoundTerm } from '@foreword/core';
import { baseLanguage } from '@foreword/text';
import { lackingTerms, termFaults } from '../checks/terms.ts';
import { type Draft, distinct, type Request, type Stage } from '../draft.ts';
import { type Task, together } from '../engine.ts';
import { usesOf } from '../resources/glossary.ts';
import { inflections } from '../resources/inflect.ts';
import type { Setting } from '../setting.ts';
import { withFittingArticles } from './articles.ts';
import type { Hidden } from './disguise.ts';
import { severityOf } from './sentence.ts';
import { type Place, placeOf, rivalOf, saysTheSame, withForm } from './term-place.ts';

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
        .map((term) => ({ term, place: placeOf(best, term, language) }))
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
      const forced = yield* this.#withTerm(term, best, place, { typed, fixed, complete });
      if (!forced) continue;
      const draft = yield* this.#withArticle(term, forced, { typed, complete });
      const ends = usesOf(term, draft.text, language).map(({ end }) => end);
      const nearest = ends.sort((a, b) => Math.abs(a - place.end) - Math.abs(b - place.end))[0];
      [best, fixed] = [draft, Math.max(fixed, nearest ?? 0)];
    }

    // A model that cannot be led to a term still copies a stand-in.
    const lacking = [...lackingTerms(this.#terms, best.text, language).keys()].filter(
      (term) => placeOf(best, term, language).end > typed.length,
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

  /**
   * The model is led to the term, and goes on freely. A weak one may lose its way after a word that it never expected.
   * The old translation's end is then kept, and if need be its start too. The first `fixed` characters never change.
   */
  *#withTerm(
    term: FoundTerm,
    old: Draft,
    place: Place,
    { typed, fixed, complete }: { typed: string; fixed: number; complete?: boolean },
  ): Task<Draft | undefined> {
    const { text, words } = old;
    const language = this.#setting.languages[1];
    const forms = this.#formsOf(term);
    const before = text.slice(0, place.start < typed.length ? place.start : Math.max(fixed, place.start));
    const after = text.slice(Math.max(before.length, place.end));
    const starts = words
      .map(({ start }) => start)
      .filter((start) => start <= place.start && /^[\s(]?$/.test(text[start - 1] ?? ''));
    const lead = text.slice(0, Math.max(fixed, starts.at(-1 - LEAD_WORDS) ?? 0));
    const force = { forms, after: Math.max(0, place.start - lead.length), rival: rivalOf(old, place) };
    const through = (form: string) => withForm(before, form);
    const request = this.#setting.searchesTerms ? { typed: lead, force } : { typed: through(forms[0]!) };
    const [led] = request.typed.startsWith(typed)
      ? yield* this.#inner.translate({ ...request, count: 1, complete })
      : [];
    const isBetter = (draft?: Draft) => draft !== undefined && this.#badness(draft) < this.#badness(old);
    if (place.gain <= 0) return isBetter(led) ? led : undefined;

    const use = led && usesOf(term, led.text, language).find(({ end }) => end > lead.length);
    const chosen = forms.find((form) => form.toLowerCase() === use?.text.toLowerCase()) ?? forms[0]!;
    const replaced = through(chosen) + after;
    if (isBetter(led) && saysTheSame(led!.text, replaced, language, force.rival)) return led;
    const spliced = use && led.text.slice(0, use.end) + after;
    const whole = spliced && saysTheSame(spliced, replaced, language, force.rival) ? spliced : replaced;
    const [kept] = whole.startsWith(typed)
      ? yield* this.#inner.translate({ typed: whole, upTo: 'prefix', count: 1, complete })
      : [];
    return [kept, led].find(isBetter);
  }

  /** A model that never expected the term may have written `la automobile`. It chooses among the articles that fit. */
  *#withArticle(
    term: FoundTerm,
    draft: Draft,
    { typed, complete }: { typed: string; complete?: boolean },
  ): Task<Draft> {
    const language = this.#setting.languages[1];
    const texts = usesOf(term, draft.text, language)
      .flatMap(({ text, start }) =>
        withFittingArticles(draft.text.slice(0, start), text, language).map((own) => own + draft.text.slice(start)),
      )
      .filter((text) => text.startsWith(typed));
    const scored = yield* together(
      texts.map((text) => this.#inner.translate({ typed: text, upTo: 'prefix', count: 1, complete })),
    );
    return scored.flat().sort((a, b) => b.score - a.score)[0] ?? draft;
  }

  /** The glossary's own forms first. Where it gives one and the source is inflected, so may its first and last words be. */
  #formsOf({ text, source, targets, isInflected }: FoundTerm): string[] {
    const language = this.#setting.languages[1];
    // A spreadsheet's habit of a first capital says nothing of the term.
    const isHabit = /^\p{Lu}\P{Lu}+$/u.test(source) && /^\p{Ll}/u.test(text) && baseLanguage(language) !== 'de';
    const forms = targets.map((form) => (isHabit && /^\p{Lu}\P{Lu}+$/u.test(form) ? form.toLowerCase() : form));
    if (forms.length > 1 || !(isInflected || baseLanguage(language) === 'de')) return forms;
    const words = forms[0]!.split(' ');
    // A German singular may stand in the genitive, but its other endings are mostly a plural's.
    const fits = (word: string, form: string) => isInflected || word !== words.at(-1) || form.endsWith('s');
    const endingsOf = (word: string) => [word, ...inflections(word, language).filter((form) => fits(word, form))];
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
