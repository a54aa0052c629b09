// Heads that predict tags from the decoder's last states. Nothing is fed back, so the translation does not wait for them.

import {
  add,
  embed,
  embeddingLayer,
  gruLayer,
  linearLayer,
  Packing,
  type Parameters,
  type Tensor,
  type TransformerSettings,
} from '@foreword/core';

/** The heads' weights are in a file of their own, since a large model's are streamed to the GPU and not kept. */
export const HEADS_FILE = 'tag-heads.safetensors';
export const isHeadWeight = (name: string) => name.startsWith('tags.');

const HIDDEN = 64;
const SUBWORD_SIZE = 24;

/** States [rows, width] -> logits for the tag of the subword that each state predicts. It only teaches the decoder. */
export function nextTagHead(parameters: Parameters, { width }: TransformerSettings, tags: number) {
  return linearLayer(parameters, 'tags.next', { input: width, output: tags });
}

/**
 * Logits for each subword of the `targets`, which are without their ends, from a BiGRU that reads the whole target.
 * Of the `states`, target i has the start token's at row `starts[i]`, and then one for each subword.
 */
type OwnTagHead = (states: Tensor, targets: readonly (readonly number[])[], starts: readonly number[]) => Tensor;

export function ownTagHead(parameters: Parameters, network: TransformerSettings, tags: number): OwnTagHead {
  const { width, targetVocabulary: count } = network;
  // A last state is about the subword to come, and says less about the one that was read.
  const subwords = embeddingLayer(parameters, 'tags.subwords', { count, size: SUBWORD_SIZE, deviation: 0.1 });
  const fromSubword = linearLayer(parameters, 'tags.fromSubword', { input: SUBWORD_SIZE, output: 2 * HIDDEN });
  const fromState = linearLayer(parameters, 'tags.fromState', { input: width, output: 2 * HIDDEN, bias: false });
  const gru = gruLayer(parameters, 'tags.gru', { input: 2 * HIDDEN, hidden: HIDDEN, directions: 2 });
  const output = linearLayer(parameters, 'tags.own', { input: 2 * HIDDEN, output: tags });
  return (states, targets, starts) => {
    const packing = new Packing(targets.map(({ length }) => length));
    const byRow = (value: (target: number, at: number) => number) => packing.pack(new Uint32Array(packing.rows), value);
    const reading = embed(
      states,
      byRow((target, at) => starts[target]! + 1 + at),
    );
    const input = add(fromState(reading), fromSubword(subwords(byRow((target, at) => targets[target]![at]!))));
    const inOrder = targets.flatMap((tokens, target) => tokens.map((_, at) => packing.row(target, at)));
    return output(embed(add(input, gru(input, packing)), Uint32Array.from(inOrder)));
  };
}

/** For targets without their ends, whose states lie end to end. */
export function startsOf(targets: readonly (readonly number[])[]): number[] {
  let rows = 0;
  return targets.map(({ length }) => {
    rows += length + 1;
    return rows - length - 1;
  });
}
