// One plain sentence. Its translation is checked, and if it has faults the model is asked again in other ways.

import { type Fault, type FaultKind, findFaultsAndForms, isOfForm, missing } from '../checks/faults.ts';
import { copied, type Draft, distinct, edited, nextWordEnd, type Request, type Stage } from '../draft.ts';
import type { Task } from '../engine.ts';
import { findQuantities } from '../numbers/quantities.ts';
import { inOrder, Rewrite } from '../rewrite.ts';
import type { Setting } from '../setting.ts';
import { SLOT } from '../slots.ts';
import { Disguise, type Hidden } from './disguise.ts';
import { allQuantities, type Cover, type Suspect, spansToHide } from './hide.ts';
import { hasWords } from './layout.ts';
import { forcedEdits, quoteEdits, sureEdits } from './mend.ts';

interface Attempt {
  stage: Stage;
  draft: Draft;
}

/** How many of the beam's entries are looked through. */
const ENTRIES = 4;
/** Nothing else can repair a negation, so more are tried for one, down to this far below the best score. */
const NEGATION_ENTRIES = 32;
const SCORE_MARGIN = 6;
const SEVERITY: Record<FaultKind, number> = {
  negation: 4,
  omission: 3,
  repetition: 3,
  untranslated: 3,
  number: 2,
  placeholder: 2,
  tag: 2,
  term: 0,
};

const NEXT_WORD = /^\s*[\p{L}\p{M}]+ ?/u;

export const severityOf = ({ faults }: Draft) => faults.reduce((sum, { kind }) => sum + SEVERITY[kind], 0);
const STEPS = { value: 4, sign: 3, unit: 2, form: 1 };
const stepsToMend = (faults: readonly Fault[]) =>
  faults.reduce((sum, { mismatch }) => sum + (mismatch ? STEPS[mismatch.what] : 0), 0);
const isOfShape = ({ kind }: Fault) => kind === 'omission' || kind === 'repetition' || kind === 'untranslated';
const isOfCopying = ({ kind }: Fault) => kind === 'number' || kind === 'placeholder';

export class Sentence implements Stage {
  readonly #text: string;
  readonly #given: readonly Hidden[];
  readonly #setting: Setting;
  /** The sentence with only that hidden which the model could never translate. */
  readonly #open: Stage | undefined;
  /** What it cannot read, apart from the slots. */
  readonly #unreadable: Hidden[];
  readonly #unread: Fault[];
  readonly #pieces: () => Stage | undefined;
  /** The translation with nothing typed, by whether the sentence is complete. */
  readonly #settled = new Map<boolean, Attempt>();

  /** `given` is always hidden from the model. `pieces` gives the sentence in smaller parts, if it has any. */
  constructor(text: string, given: readonly Hidden[], setting: Setting, pieces: () => Stage | undefined) {
    const hidden = inOrder([...given, ...(setting.verbatim ? spansToHide(text, [], 'digits', setting) : [])]);
    const shown = new Rewrite(
      text,
      hidden.map((span) => ({ ...span, text: ' ' })),
    ).text;
    this.#text = text;
    this.#given = given;
    this.#setting = setting;
    const lettersOf = (own: string) => own.replace(/\P{L}/gu, '').length;
    const isForeign = 3 * lettersOf(shown) < lettersOf(text.replace(/\p{sc=Latin}/gu, '')) + lettersOf(shown);
    this.#open = hasWords(shown) && !isForeign ? new Disguise(text, hidden, setting) : undefined;
    this.#unreadable = hidden.filter((span) => span.text.search(SLOT) < 0);
    // A name in Latin letters is rightly copied.
    this.#unread = hidden
      .filter((span) => !given.includes(span) && /(?!\p{sc=Latin})\p{L}/u.test(span.text))
      .map((span) => ({
        kind: 'untranslated',
        message: `The model cannot read ${span.text.slice(0, 40)}, which was copied`,
      }));
    let inPieces: Stage | undefined;
    this.#pieces = () => {
      inPieces ??= pieces();
      return inPieces;
    };
  }

  *translate(request: Request): Task<Draft[]> {
    const drafts = this.#open ? yield* this.#drafts(this.#open, request) : [this.#copy(request)];
    // Whatever its pieces and edits were, it is one sentence.
    const source = { start: 0, end: this.#text.length };
    return drafts.map((draft) => ({
      ...draft,
      sentences: [{ source, target: { start: 0, end: draft.text.length } }],
      faults: [...draft.faults, ...this.#unread],
    }));
  }

  #copy({ typed = '', upTo }: Request): Draft {
    const { text } = new Rewrite(
      this.#text,
      this.#given
        .flatMap((span) => (span.restored ? { ...span, text: span.restored } : []))
        .sort((a, b) => a.start - b.start),
    );
    return copied(this.#text, text.startsWith(typed) && upTo !== 'prefix' ? text : typed);
  }

  *#drafts(open: Stage, request: Request): Task<Draft[]> {
    const { typed, count, upTo, complete } = request;
    const isComplete = complete !== false;
    // A source that is still growing is seldom asked about twice.
    if (!this.#settled.has(isComplete) && (isComplete || !typed) && request.draft === undefined) {
      this.#settled.set(isComplete, yield* this.#repaired(open, { count: 1, complete }));
    }
    const settled = this.#settled.get(isComplete);
    const fits = upTo === 'prefix' ? settled?.draft.text === typed : settled?.draft.text.startsWith(typed ?? '');
    const follows = fits && !request.force;
    if (!follows && upTo === 'word') {
      const [next] = yield* open.translate({ ...request, count: 1 });
      if (next!.unfinished && !this.#mayBeRepaired(next!.text, typed!.length)) return [next!];
    }
    const best = follows
      ? settled!
      : yield* this.#repaired(open, { ...request, upTo: upTo === 'word' ? undefined : upTo });
    if (count === 1) return [best.draft];

    const others = yield* this.#checked(typed === undefined ? best.stage : open, request);
    const sound = others.filter(
      (draft) => severityOf(draft) <= severityOf(best.draft) && !draft.faults.some(isOfCopying),
    );
    return distinct([best.draft, ...sound], ({ text }) => text).slice(0, count);
  }

  /** Whether a number is right shows only in the whole translation. A repair changes no other next word. */
  #mayBeRepaired(text: string, typed: number): boolean {
    const end = nextWordEnd(text, typed) ?? text.length;
    const quantities = findQuantities(text.slice(0, end), this.#setting.languages[1]);
    const last = quantities.findLast(({ figures }) => figures.some(({ optional }) => !optional));
    return (last !== undefined && last.end >= typed - 1) || /[\p{Sc}+−]$|\s-$/u.test(text.slice(0, end));
  }

  *#repaired(open: Stage, request: Request): Task<Attempt> {
    const typed = request.typed?.length ?? 0;
    const [first] = yield* this.#checked(open, { ...request, count: 1 });
    let best: Attempt = { stage: open, draft: first! };
    const toRepair = () => best.draft.faults.filter((fault) => isRepairable(fault, typed));
    if (!this.#setting.verbatim || request.upTo === 'prefix' || toRepair().length === 0) return best;

    const { text } = first!;
    const nextWord =
      typed > 0 && !request.force && !this.#mayBeRepaired(text, typed)
        ? NEXT_WORD.exec(text.slice(typed))?.[0]
        : undefined;
    const kept = nextWord ? request.typed + nextWord : request.typed;
    for (const [stage, count] of this.#remedies(open, toRepair, typed > 0 || request.draft !== undefined)) {
      for (const draft of yield* this.#checked(stage, { ...request, typed: kept, count })) {
        const isFarFetched = count === NEGATION_ENTRIES && draft.score < first!.score - SCORE_MARGIN;
        if (severityOf(draft) < severityOf(best.draft) && !isFarFetched) best = { stage, draft };
      }
      if (toRepair().length === 0) return best;
    }
    // Edits that overlap take a round each.
    for (let round = 0; round < 2; round++) {
      const { edits, doubts } = forcedEdits(this.#text, best.draft, typed, this.#setting.languages);
      const forced = edited(best.draft, edits);
      if (edits.length > 0)
        best = { ...best, draft: this.#mended({ ...forced, faults: [...forced.faults, ...doubts] }, request) };
    }
    return best;
  }

  /**
   * Other ways to ask, each with the number of drafts to look through. `faults` are those of the best so far.
   * There is no beam after typed text, and no time for one while the source grows: then it `isGreedy`.
   */
  *#remedies(open: Stage, faults: () => Fault[], isGreedy: boolean): Generator<[Stage, number]> {
    const pieces = function* (stage: Stage | undefined): Generator<[Stage, number]> {
      if (stage) yield [stage, 1];
    };
    if (!isGreedy) yield [open, ENTRIES];
    const startedInShape = !faults().some(isOfShape);
    if (!startedInShape) yield* pieces(this.#pieces());

    if (!isGreedy && faults().some(({ kind }) => kind === 'negation')) yield [open, NEGATION_ENTRIES];

    // What was hidden once stays hidden, or it would go wrong again.
    const hidden = new Map<number, Suspect>();
    const { languages } = this.#setting;
    for (const cover of ['digits', 'quantity', 'code'] satisfies Cover[]) {
      const copying = faults().filter(isOfCopying);
      // An invented number mostly grows out of one of the source's, or out of its unit.
      const suspects = copying.flatMap((fault) =>
        fault.source ? fault : fault.mismatch ? allQuantities(this.#text, languages[0]) : [],
      );
      if (suspects.length === 0) break;
      for (const fault of suspects) if (!hidden.has(fault.source!.start)) hidden.set(fault.source!.start, fault);
      if (cover === 'digits' && !copying.some(({ mismatch }) => mismatch?.source && mismatch.what === 'value'))
        continue;
      const spans = spansToHide(this.#text, [...hidden.values()], cover, this.#setting);
      yield [new Disguise(this.#text, [...this.#given, ...spans], this.#setting), isGreedy ? 1 : ENTRIES];
    }
    // A number is often lost with its whole clause.
    if (startedInShape && !isGreedy && faults().some(isOfCopying)) yield* pieces(this.#pieces());
  }

  *#checked(stage: Stage, request: Request): Task<Draft[]> {
    return (yield* stage.translate(request)).map((draft) => this.#mended(draft, request));
  }

  /** The draft with its faults, after the edits that are certain. */
  #mended(given: Draft, { typed = '', complete, upTo, draft: earlier }: Request): Draft {
    const { languages, verbatim } = this.#setting;
    let [draft, found] = [given, findFaultsAndForms(this.#text, given.text, languages)];
    // A number may be wrong in its form, its sign and its currency, which show one after the other.
    const isUntranslated = given.text === this.#text && this.#text.split(' ', 3).length === 3;
    while (verbatim && !isUntranslated && found.length > 0) {
      const next = edited(draft, sureEdits({ ...draft, faults: found }, typed.length, languages));
      const left = next === draft ? found : findFaultsAndForms(this.#text, next.text, languages);
      if (stepsToMend(left) >= stepsToMend(found)) break;
      [draft, found] = [next, left];
    }
    if (verbatim && !upTo && complete !== false) draft = edited(draft, quoteEdits(this.#text, draft, typed.length));
    // A copy has lost no number, though the target's language may not know its words for them.
    if (draft.text === this.#text) found = found.filter(({ kind }) => kind !== 'number');
    const lost = this.#unreadable
      .filter(
        ({ text, restored = text, start }) =>
          !draft.text.includes(restored) && !found.some(({ source }) => source?.start === start),
      )
      .map((source) => ({ ...missing('placeholder', 'text', source.restored ?? source.text), source }));
    // What a live translation lacks may still come, so only a wrong number in it is a fault.
    const counts = (fault: Fault) =>
      earlier === undefined ? isOfCopying(fault) : fault.mismatch?.target !== undefined;
    const faults = [...found, ...lost].filter((fault) => !isOfForm(fault) && (complete !== false || counts(fault)));
    return { ...draft, faults: [...faults, ...given.faults.filter(({ isDoubt }) => isDoubt)] };
  }
}

/** The user answers for what they typed. After it the model has no beam to choose from, so negation is only checked. */
function isRepairable(fault: Fault, typed: number): boolean {
  if (typed === 0) return true;
  return fault.kind !== 'negation' && (fault.mismatch?.target?.end ?? typed) >= typed;
}
