// Scores and continues targets for a batch of encoded sources. Callers always give whole prefixes: what was computed
// before, whether forced or generated, is found in the cache, and the rest is computed in one parallel pass.

import { takingTurns } from '../plugin/turns.ts';
import type { Tensor } from '../runtime/tensor.ts';
import { type BeamScorer, beamSearch, beamShape, requireWhole, type SearchOptions } from '../search/beam.ts';
import { type Prediction, Ranker } from '../search/ranker.ts';
import type { Hypothesis } from '../search/trellis.ts';
import { budgetsOf, LEAST_LOGIT_ROWS } from './budgets.ts';
import type { Branch } from './cache.ts';
import type { DecoderPasses } from './decoder-passes.ts';
import { type Neighbour, Neighbours } from './neighbours.ts';
import { startTokens } from './settings.ts';
import { Stepper } from './stepper.ts';
import { type Ids, joinSequences, requireTokens } from './tokens.ts';

export interface PredictRequest {
  /** The source's place in the batch. */
  sentence: number;
  /** A target's first tokens, without the start token. */
  tokens: Ids;
  /** The first position to report; 0 if left out. */
  from?: number;
  /** Restricts the ranking at `from`. */
  allowed?: Ids;
  /** A token to score at the last position, without computing anything after it. */
  next?: number;
}

export interface SearchRequest {
  sentence: number;
  prefix?: Ids;
  /** The tokens that may follow the prefix. */
  allowed?: Ids;
  /** The most tokens after the prefix. The model's `maxPositions` always applies too. */
  maxTokens?: number;
}

export interface ShortlistOption {
  /**
   * Cuts the output layer down to these tokens, the end token, and those that the requests allow or score.
   * Probabilities are then shares of that list.
   */
  shortlist?: Ids;
}

export interface RankingOptions extends ShortlistOption {
  top?: number;
  /** In place of the model's own list. */
  banned?: Ids;
}

/** A request's branch, the most slots that it can leave in the cache, and the most that it needs besides while it runs. */
type Job = Branch & { index: number; slots: number; spare: number };

/** Once the cache has this many tokens for each source, branches that a call does not ask for are forgotten. */
const CACHED_TOKENS = 1024;
/** A step ranks one more token than its width. A few more are made exactly, since some may be banned. */
const SPARE_EXACT_LOGITS = 4;
const MAX_TOP = 1024;

export class Decoder {
  readonly #passes: DecoderPasses;
  readonly #banned: Ids;
  /** The inputs before a target's first token. */
  readonly #start: number[];
  readonly #inTurn = takingTurns();
  #neighbours: Neighbours | undefined;
  #disposed = false;

  /** Use `InferenceTransformer.encode`. */
  constructor(passes: DecoderPasses, banned: Ids) {
    this.#passes = passes;
    this.#banned = banned;
    this.#start = startTokens(passes.settings);
  }

  /** How many tokens have gone through the decoder's layers. */
  get computedTokens(): number {
    return this.#passes.computedTokens;
  }

  /** For each request, a prediction at each position from `from` to `tokens.length`, with the `top` best tokens. */
  async predict(
    requests: readonly PredictRequest[],
    { top = 1, shortlist, banned = this.#banned }: RankingOptions = {},
  ): Promise<Prediction[][]> {
    requireWhole('top', top, 1, MAX_TOP);
    const jobs = requests.map(({ sentence, tokens }, index) => this.#job(index, sentence, tokens));
    const asked = requests.map(({ tokens, from = 0, allowed, next }) => {
      requireWhole('from', from, 0, tokens.length);
      return Array.from({ length: tokens.length + 1 - from }, (_, offset) => ({
        position: this.#start.length - 1 + from + offset,
        wanted: tokens[from + offset] ?? next,
        allowed: offset === 0 ? allowed : undefined,
      }));
    });
    const extras = asked.flat().flatMap(({ wanted = [], allowed = [] }) => [allowed, [wanted].flat()]);
    const labels = this.#labels(shortlist, extras);
    const { weights, settings } = this.#passes;
    const { gpu } = weights;
    const logitRows = this.#logitRows(labels);

    return this.#inGroups(jobs, async (group, paths) => {
      const rows = group.flatMap(({ index, sentence }, member) =>
        asked[index]!.map((row) => ({ ...row, sentence, slot: paths[member]![row.position]! })),
      );
      const ranker = new Ranker(gpu, labels?.length ?? settings.targetVocabulary, { banned, labels });
      try {
        const parts: Prediction[][] = [];
        for (let start = 0; start < rows.length; start += logitRows) {
          const part = rows.slice(start, start + logitRows);
          const logits = () =>
            this.#logits(
              this.#passes.states(part.map(({ slot }) => slot)),
              part.map(({ sentence }) => sentence),
              labels,
            );
          parts.push(await gpu.scope(() => ranker.predict(logits(), top, part)));
        }
        const predictions = parts.flat();
        let row = 0;
        return group.map(({ index }) => asked[index]!.map(() => predictions[row++]!));
      } finally {
        ranker.dispose();
      }
    });
  }

  /** For each request, the best continuations of its prefix. */
  async search(
    requests: readonly SearchRequest[],
    options: SearchOptions & ShortlistOption = {},
  ): Promise<Hypothesis[][]> {
    const { gpu } = this.#passes.weights;
    const { endId, maxPositions } = this.#passes.settings;
    const { width, count } = beamShape({ ...options, endId });
    const jobs = requests.map(({ sentence, prefix = [], allowed, maxTokens: limit = maxPositions }, index) => {
      const job = this.#job(index, sentence, prefix);
      const maxTokens = Math.min(limit, maxPositions + 1 - job.inputs.length);
      requireWhole('maxTokens', maxTokens, 1, maxPositions);
      return {
        ...job,
        allowed,
        maxTokens,
        slots: job.slots + count * (maxTokens - 1),
        spare: (width - count) * (maxTokens - 1),
      };
    });
    const labels = this.#labels(
      options.shortlist,
      requests.map(({ allowed = [] }) => allowed),
    );

    return this.#inGroups(jobs, async (group, paths, mostAtOnce) => {
      const watch: SearchOptions['watch'] =
        options.watch && ((member, ...progress) => options.watch?.(group[member]!.index, ...progress));
      const stepper = new Stepper(this.#passes, group, paths);
      const scorer: BeamScorer = (step) => {
        this.#requireOpen();
        const { states, sentences } = stepper.advance(step);
        return this.#logits(states, sentences, labels, step.tokens && width + SPARE_EXACT_LOGITS);
      };
      try {
        const found = await beamSearch(gpu, scorer, group, {
          ...options,
          endId,
          banned: this.#banned,
          labels,
          watch,
          onStep: (...progress) => stepper.sweep(...progress),
          mostRunning: Math.max(1, Math.min(mostAtOnce, Math.floor(this.#logitRows(labels) / width))),
        });
        return group.map(({ sentence, inputs }, member) =>
          found[member]!.map(({ rows, ...hypothesis }) => {
            // Each token but the last was the input of the step after its own.
            const branch = { sentence, inputs: [...inputs, ...hypothesis.tokens.slice(0, -1)] };
            this.#passes.cache.link(branch, (position) =>
              stepper.slotOf(member, { rows }, position + 1 - inputs.length),
            );
            return hypothesis;
          }),
        );
      } finally {
        stepper.dispose();
        this.#passes.cache.sweep();
      }
    });
  }

  /**
   * For each request and each of the batch's `attentionLayers`, a row for the start token and for each of `tokens`:
   * the weights that it gave to the source's tokens, averaged over all heads, or over each layer's `heads`.
   */
  attention(
    requests: readonly Pick<PredictRequest, 'sentence' | 'tokens'>[],
    { heads }: { heads?: readonly number[][] } = {},
  ): Promise<Float32Array[][][]> {
    const { weights, sourceLengths } = this.#passes;
    const jobs = requests.map(({ sentence, tokens }, index) => this.#job(index, sentence, tokens));
    return this.#inGroups(jobs, async (group, paths) => {
      const rows = group.flatMap(({ sentence }, member) =>
        paths[member]!.slice(this.#start.length - 1).map((slot) => ({ sentence, slot })),
      );
      const stride = group.reduce((longest, { sentence }) => Math.max(longest, sourceLengths[sentence]!), 0);
      const layers = await weights.gpu.scope(() =>
        Promise.all(this.#passes.attention(rows, stride, heads).map((tensor) => tensor.read())),
      );
      let row = 0;
      return group.map(({ sentence, inputs }) => {
        const starts = inputs.slice(this.#start.length - 1).map(() => stride * row++);
        return layers.map((all) => starts.map((start) => all.subarray(start, start + sourceLengths[sentence]!)));
      });
    });
  }

  /** For each request, the last state after the start token and after each of `tokens`. */
  states(requests: readonly Pick<PredictRequest, 'sentence' | 'tokens'>[]): Promise<Float32Array[][]> {
    const { width } = this.#passes.settings;
    return this.withStates(requests, async (states, members) => {
      const all = await states.read();
      let row = 0;
      const next = () => all.slice(width * row, width * ++row);
      return members.map(({ tokens }) => Array.from({ length: tokens.length + 1 }, next));
    });
  }

  /**
   * Leaves those states on the GPU. `use` runs in a scope, with some of the requests and all their rows, and gives a
   * result for each of them.
   */
  withStates<Request extends Pick<PredictRequest, 'sentence' | 'tokens'>, Result>(
    requests: readonly Request[],
    use: (states: Tensor, requests: Request[]) => Promise<Result[]>,
  ): Promise<Result[]> {
    const jobs = requests.map(({ sentence, tokens }, index) => this.#job(index, sentence, tokens));
    return this.#inGroups(jobs, (group, paths) => {
      const slots = paths.flatMap((path) => path.slice(this.#start.length - 1));
      const members = group.map(({ index }) => requests[index]!);
      return this.#passes.weights.gpu.scope(() => use(this.#passes.states(slots), members));
    });
  }

  /**
   * Gives each source a datastore, before the first call. A token then gains whenever the decoder's state is like one
   * that it followed there. Calls with a `shortlist` are not steered.
   */
  steer(datastores: readonly (readonly Neighbour[])[]): void {
    const { weights, settings, sourceLengths } = this.#passes;
    requireWhole('The number of datastores', datastores.length, sourceLengths.length, sourceLengths.length);
    requireTokens(
      settings,
      'decoder',
      datastores.flatMap((own) => own.map(({ token }) => token)),
    );
    this.#neighbours?.dispose();
    this.#neighbours = new Neighbours(weights.gpu, settings.width, datastores);
  }

  /** Calls that are still running or waiting then fail. */
  dispose(): void {
    this.#disposed = true;
    this.#passes.dispose();
    this.#neighbours?.dispose();
  }

  /** A token that a neighbour lifts may come from far down, so all logits are then exact. */
  #logits(states: Tensor, sentences: readonly number[], labels?: Uint32Array, exactTop?: number): Tensor {
    const neighbours = labels ? undefined : this.#neighbours;
    const logits = this.#passes.logits(states, labels, neighbours ? undefined : exactTop);
    neighbours?.steer(logits, states, sentences);
    return logits;
  }

  #job(index: number, sentence: number, tokens: Ids): Job {
    const { settings } = this.#passes;
    requireWhole("A request's sentence", sentence, 0, this.#passes.sourceLengths.length - 1);
    const inputs = [...this.#start, ...Array.from(tokens)];
    joinSequences(settings, 'decoder', [inputs]);
    return { index, sentence, inputs, slots: inputs.length, spare: 0 };
  }

  #labels(shortlist: Ids | undefined, extras: readonly Ids[]): Uint32Array | undefined {
    if (!shortlist) return undefined;
    const { settings } = this.#passes;
    const tokens = [shortlist, [settings.endId], ...extras].flatMap((list) => Array.from(list));
    requireTokens(settings, 'decoder', tokens);
    return Uint32Array.from(new Set(tokens)).sort();
  }

  /** The most rows whose logits are held at once. */
  #logitRows(labels: Uint32Array | undefined): number {
    const { weights, settings } = this.#passes;
    const rowBytes = 4 * (labels?.length ?? settings.targetVocabulary);
    return Math.max(LEAST_LOGIT_ROWS, Math.floor(budgetsOf(weights.gpu).logitBytes / rowBytes));
  }

  /**
   * Waits for earlier calls, then runs the jobs in groups that fit the cache, with their prefixes computed. The cache
   * has room for `mostAtOnce` of a group to be running.
   */
  #inGroups<Kind extends Job, Result>(
    jobs: readonly Kind[],
    run: (group: Kind[], paths: number[][], mostAtOnce: number) => Promise<Result[]>,
  ): Promise<Result[]> {
    const { cache, sourceLengths } = this.#passes;
    const groups: { members: Kind[]; slots: number; spare: number }[] = [];
    for (const job of jobs) {
      if (job.slots + job.spare > cache.limit) {
        throw new RangeError(
          `A request may need ${job.slots + job.spare} cached tokens, and this adapter holds ${cache.limit}`,
        );
      }
      const last = groups.at(-1);
      const [slots, spare] = [(last?.slots ?? 0) + job.slots, Math.max(last?.spare ?? 0, job.spare)];
      const mostSlots = Math.min(cache.budgets.group, cache.limit - (spare && Math.max(spare, cache.limit / 2)));
      if (last && slots <= mostSlots) Object.assign(last, { slots, spare }).members.push(job);
      else groups.push({ members: [job], slots: job.slots, spare: job.spare });
    }
    return this.#inTurn(async () => {
      const results: Result[][] = [];
      for (const { members, slots, spare } of groups) {
        this.#requireOpen();
        const room = Math.min(cache.budgets.group, cache.limit - slots);
        const mostAtOnce = spare ? Math.min(members.length, Math.max(1, Math.floor(room / spare))) : members.length;
        const mostKept = Math.min(
          cache.limit - slots - mostAtOnce * spare,
          cache.budgets.kept,
          CACHED_TOKENS * sourceLengths.length,
        );
        if (cache.used > mostKept) cache.keepOnly(members);
        results.push(await run(members, this.#passes.force(members), mostAtOnce));
      }
      return results.flat();
    });
  }

  #requireOpen(): void {
    if (this.#disposed) throw new Error('The decoder was used after it was disposed of');
  }
}
