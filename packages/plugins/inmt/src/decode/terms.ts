// Finds the best way to a term: a small beam runs over the words before it, and every hypothesis tries every form.

import type { Subwords } from '@foreword/text';
import type { Force } from '@foreword/translation';
import type { Completer } from './completer.ts';
import { sum } from './prefix-cache.ts';
import type { Typed } from './typed.ts';
import type { Task } from './workspace.ts';

const WIDTH = 4;
/** The term may start this many characters later than its aligned place. */
const LEEWAY = 6;
/** Paths that are scored to the term's end, and of those, the ones that are decoded to the sentence's end. */
const [SCORED, FINISHED] = [16, 4];
/** One of this many likeliest subwords after a term has to leave it whole. */
const FOLLOWERS = 8;

interface Attempt {
  lead: number[];
  form: number[];
  /** The log-probability of the beam's best lead of that length, so that leads of all lengths compare. */
  par: number;
}

/** A completion of the typed text with one of the forms in it, which starts about `after` characters further on. */
export function* withTerm(
  completer: Completer,
  subwords: Subwords,
  typed: Typed,
  { forms, after, rival }: Force,
): Task<number[]> {
  const scoreOf = (tokens: readonly number[]) => sum(completer.cache.logProbabilities(tokens));
  const best = <Item>(items: Item[], count: number, score: (item: Item) => number) =>
    items
      .map((item) => ({ item, score: score(item) }))
      .sort((a, b) => b.score - a.score)
      .slice(0, count)
      .map(({ item }) => item);
  const likeliestAfter = (paths: number[][], top: number) =>
    completer.learn(
      paths,
      Number.POSITIVE_INFINITY,
      paths.map((tokens) => ({ tokens, from: tokens.length })),
      top,
    );

  const rivalsIn = (tokens: number[]) => (rival ? typed.suffix(tokens).toLowerCase().split(rival).length - 1 : 0);

  const attempts: Attempt[] = [];
  const isInWord = typed.word.trim() !== '';
  if (isInWord) {
    const begun = spellingsAfter(subwords, typed.stem, forms).filter((form) =>
      typed.spelt([...typed.stem, ...form]).startsWith(typed.word),
    );
    yield* completer.learn([typed.stem], Number.POSITIVE_INFINITY);
    attempts.push(...begun.map((form) => ({ lead: typed.stem, form, par: scoreOf(typed.stem) })));
  }
  let leads = [isInWord ? yield* completer.cover(typed) : typed.stem].filter((lead) => completer.hasRoom(lead, typed));
  while (leads.length > 0) {
    const nexts = yield* likeliestAfter(leads, WIDTH);
    const par = Math.max(...leads.map(scoreOf));
    attempts.push(
      ...leads.flatMap((lead) => spellingsAfter(subwords, lead, forms).map((form) => ({ lead, form, par }))),
    );
    const longer = leads.flatMap((lead, i) => nexts[i]!.map((token) => [...lead, token]));
    const fits = (lead: number[]) =>
      completer.hasRoom(lead, typed) &&
      typed.spelt(lead).startsWith(typed.word) &&
      typed.suffix(lead).length <= after + LEEWAY;
    leads = best(
      longer.filter((lead) => rivalsIn(lead) === 0),
      WIDTH,
      scoreOf,
    ).filter((lead) => fits(lead) && subwords.surface(lead.at(-1)!) !== '');
  }

  const possible = attempts.filter(({ lead, form }) => completer.hasRoom([...lead, ...form], typed));
  const firstsOf = new Map<number[], Set<number>>();
  for (const { lead, form } of possible) firstsOf.set(lead, (firstsOf.get(lead) ?? new Set<number>()).add(form[0]!));
  const requests = [...firstsOf].map(([tokens, firsts]) => ({ tokens, from: tokens.length, allowed: [...firsts] }));
  yield* completer.learn([], 0, requests, Math.max(1, ...requests.map(({ allowed }) => allowed.length)));
  // Forms that start alike stay together, so that the ending is chosen by its own score.
  const openings = best(
    [...new Map(possible.map((own) => [`${own.lead};${own.form[0]}`, own])).values()],
    SCORED,
    ({ lead, form, par }) => scoreOf([...lead, form[0]!]) - par,
  );
  const scored = openings
    .flatMap((opening) => possible.filter(({ lead, form }) => lead === opening.lead && form[0] === opening.form[0]))
    .slice(0, 3 * SCORED);

  const paths = scored.map(({ lead, form }) => [...lead, ...form]);
  const goesOn = (token: number) => /^[\p{LC}\p{M}\p{N}]/u.test(subwords.surface(token));
  const whole = (yield* likeliestAfter(paths, FOLLOWERS)).map((followers, i) => {
    const next = followers.find((token) => !goesOn(token));
    return { tokens: [...paths[i]!, next ?? subwords.idOf('▁') ?? subwords.endId], par: scored[i]!.par };
  });
  yield* completer.learn(
    whole.map(({ tokens }) => tokens),
    Number.POSITIVE_INFINITY,
  );
  const starts = best(whole, FINISHED, ({ tokens, par }) => scoreOf(tokens) - par).map(({ tokens }) => tokens);
  const [chosen] = best(
    yield* completer.finish(starts, typed),
    1,
    (tokens) => scoreOf(tokens) / tokens.length - rivalsIn(tokens),
  );
  return chosen ?? (yield* completer.complete(typed));
}

/** The forms' subwords in the place after `lead`: with a capital at the start, and with no space after `l'` or `(`. */
function spellingsAfter(subwords: Subwords, lead: readonly number[], forms: readonly string[]): number[][] {
  const before = subwords.decode(lead);
  const isJoined = /(?:[(“„¿¡\p{sc=Han}\p{sc=Hira}\p{sc=Kana}、]|\p{L}['’/-]|(?:^| )")$/u.test(before);
  if (subwords.surface(lead.at(-1) ?? -1) === ' ') return [];
  return forms
    .map((form) =>
      /[\p{L}\p{N}]/u.test(before) ? form : form.replace(/^\p{Ll}(?!\S*\p{Lu})/u, (letter) => letter.toUpperCase()),
    )
    .map((form) =>
      lead.length === 0 ? subwords.encode(form) : subwords.encode(isJoined ? form : ` ${form}`, { continuing: true }),
    )
    .filter(({ length }) => length > 0);
}
