// Parts that are translated by themselves, with copied gaps around them: the sentences of a line, the clauses of a
// sentence or the branches of a plural. A typed prefix is shared out among them.

import { copied, type Draft, distinct, joined, type Request, type Stage } from '../draft.ts';
import { type Task, together } from '../engine.ts';

/** Each has the offset of its source. A gap's `text` is what the translation gets for `source`. */
export interface Gap {
  source: string;
  text: string;
  offset: number;
}

export interface Member {
  stage: Stage;
  offset: number;
}

/** How much of `typed` translates a member, or `undefined` if the user is still in it. `gap` follows the member. */
export type TypedEnd = (typed: string, next: { suggested: string; gap: string; isLast: boolean }) => number | undefined;

type Placed = readonly [Draft, number];

export class Sequence implements Stage {
  readonly #members: readonly Member[];
  readonly #gaps: readonly Gap[];
  readonly #typedEnd: TypedEnd;

  /** There is one more gap than there are members. */
  constructor(members: readonly Member[], gaps: readonly Gap[], typedEnd: TypedEnd) {
    this.#members = members;
    this.#gaps = gaps;
    this.#typedEnd = typedEnd;
  }

  *translate(request: Request): Task<Draft[]> {
    const [only, other] = this.#members;
    if (
      only &&
      !other &&
      this.#gaps.every(({ source, text }) => source + text === '') &&
      !/^\s/.test(request.typed ?? '')
    ) {
      return yield* only.stage.translate(request);
    }
    if (request.typed !== undefined) return yield* this.#complete(request, request.typed);
    return this.#combine(yield* together(this.#members.map(({ stage }) => stage.translate(request))), request.count);
  }

  #gap(index: number, text?: string): Placed {
    const gap = this.#gaps[index]!;
    return [copied(gap.source, text ?? gap.text), gap.offset];
  }

  /** The members from `first` on, each with the gap after it. */
  #from(first: number, drafts: readonly Draft[]): Placed[] {
    return drafts
      .slice(first)
      .flatMap((draft, i) => [[draft, this.#members[first + i]!.offset], this.#gap(first + i + 1)]);
  }

  /** The `count` likeliest ways to pick one of each member's translations. */
  #combine(translations: readonly Draft[][], count: number): Draft[] {
    // A pick lists only the members where it departs from their first translation, which is the first pick.
    let picks = [{ change: 0, ranks: new Map<number, number>() }];
    for (const [member, [first, ...others]] of translations.entries()) {
      const departures = picks.flatMap((pick) =>
        others.map(({ score }, i) => ({
          change: pick.change + score - first!.score,
          ranks: new Map(pick.ranks).set(member, i + 1),
        })),
      );
      picks = [picks[0]!, ...[...picks.slice(1), ...departures].sort((a, b) => b.change - a.change)].slice(0, count);
    }
    const drafts = picks.map(({ ranks }) => {
      const picked = translations.map((own, member) => own[ranks.get(member) ?? 0]!);
      return joined([this.#gap(0), ...this.#from(0, picked)]);
    });
    return distinct(drafts, ({ text }) => text);
  }

  /** Completes the member in which the typing stops, and adds all that comes before and after. */
  *#complete(request: Request, typed: string): Task<Draft[]> {
    const { complete } = request;
    const untyped = yield* together(this.#members.map(({ stage }) => stage.translate({ count: 1, complete })));
    const suggestions = untyped.map(([first]) => first!);
    const isWhole = request.upTo === 'prefix';
    const before: Placed[] = [];
    let rest = typed;
    for (const [i, gap] of this.#gaps.entries()) {
      const member = this.#members[i];
      const { length, missing } = passGap(rest, gap.text);
      before.push(this.#gap(i, rest.slice(0, member ? length : undefined) + (isWhole ? '' : missing)));
      rest = rest.slice(length);
      if (!member) break;
      const next = {
        suggested: suggestions[i]!.text,
        gap: this.#gaps[i + 1]!.text,
        isLast: i === suggestions.length - 1,
      };
      const end = this.#typedEnd(rest, next) ?? (isWhole ? rest.length : undefined);
      if (end === undefined) {
        const found = yield* member.stage.translate({ ...request, typed: rest });
        return found.map((draft) => {
          const gapAfter = this.#gap(i + 1, /\s$/.test(draft.text) ? next.gap.trimStart() : next.gap);
          const after = draft.unfinished ? [] : [gapAfter, ...this.#from(i + 1, suggestions)];
          return joined([...before, [draft, member.offset], ...after]);
        });
      }
      const [scored] = yield* member.stage.translate({ typed: rest.slice(0, end), count: 1, upTo: 'prefix', complete });
      before.push([scored!, member.offset]);
      rest = rest.slice(end);
    }
    return [joined(before)];
  }
}

/** How much of the typed text stands for a gap, and what is missing of the gap if the typing stops inside it. */
export function passGap(typed: string, gap: string): { length: number; missing: string } {
  const rest = typed.trimStart();
  const expected = rest === typed ? gap : gap.trimStart();
  if (expected.startsWith(rest)) return { length: typed.length, missing: expected.slice(rest.length) };
  const after = rest.startsWith(gap.trim()) ? rest.slice(gap.trim().length).trimStart() : rest;
  return { length: typed.length - after.length, missing: '' };
}
