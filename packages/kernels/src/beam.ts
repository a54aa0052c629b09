// One step of many beam searches: choosing the survivors, ending hypotheses, length normalisation and stopping.
// These kernels know nothing of the model. They take the rankings of rank.ts.

import type { Capabilities } from './capabilities.ts';
import { template } from './kernel.ts';
import { NO_TOKEN } from './rank.ts';
import { byItem } from './spread.ts';

export const MAX_BEAM_WIDTH = 256;

/**
 * A search's state after a step is 1 + width + count entries of `words` words: a header, the live hypotheses, and the
 * finished ones, each best first. A hypothesis is its last token and its parent's place in the step before.
 * `score` is a live one's total, and a finished one's total after length normalisation. The header also has the
 * steps taken, and the first of the search's rows in the last of them. Before the first step, all is zero.
 */
export const BEAM_ENTRY = { token: 0, parent: 1, step: 2, logProbability: 3, score: 4, words: 5 } as const;
export const BEAM_HEADER = { done: 0, live: 1, finished: 2, taken: 3, firstRow: 4 } as const;

const constants = (fields: Record<string, number>) =>
  Object.entries(fields)
    .map(([name, value]) => `const ${name.toUpperCase()} = ${value}u;`)
    .join(' ');
const STATES = `${constants({ ...BEAM_ENTRY, ...BEAM_HEADER })}
fn stateAt(search: u32) -> u32 { return search * (1u + params.width + params.kept) * WORDS; }
fn liveAt(search: u32, place: u32) -> u32 { return stateAt(search) + (1u + place) * WORDS; }
fn finishedAt(search: u32, place: u32) -> u32 { return liveAt(search, params.width + place); }`;

/**
 * An item is one of `searches`, which names its state in `current` and its most steps in `limits`. The new state goes
 * there, and to `states` from `firstState` on. `ranked` has width + 1 picks for each of its rows: one row at step 0,
 * and `width` after. `lengthFactors` has one for each step. `capacity` is at least the width.
 */
export const beamSelectKernel = template((capabilities: Capabilities, capacity: number) =>
  byItem(
    { capabilities, cellSize: 1 },
    {
      name: 'beamSelect',
      buffers: {
        ranked: 'read u32',
        searches: 'read u32',
        limits: 'read u32',
        lengthFactors: 'read f32',
        current: 'write u32',
        states: 'write u32',
      },
      uniforms: { width: 'u32', kept: 'u32', firstState: 'u32', endId: 'u32', stopEarly: 'u32' },
      declarations: `${STATES}
var<private> ownStep: u32;
fn scoreAt(entry: u32) -> f32 { return bitcast<f32>(states[entry + SCORE]); }
fn put(entry: u32, pick: u32, parent: u32, score: f32) {
  states[entry + TOKEN] = ranked[pick];
  states[entry + PARENT] = parent;
  states[entry + STEP] = ownStep;
  states[entry + LOGPROBABILITY] = ranked[pick + 1u];
  states[entry + SCORE] = bitcast<u32>(score);
}`,
      body: `
  let search = searches[index];
  let own = params.firstState + index;
  let header = stateAt(own);
  ownStep = current[stateAt(search) + TAKEN];
  let firstRow = index * select(params.width, 1u, ownStep == 0u);
  current[stateAt(search) + FIRSTROW] = firstRow;
  for (var word = 0u; word < stateAt(1u); word++) { states[header + word] = current[stateAt(search) + word]; }
  if (states[header + DONE] != 0u) { return; }
  let parents = select(states[header + LIVE], 1u, ownStep == 0u);
  var finished = states[header + FINISHED];
  let last = ownStep + 1u >= limits[search];
  let lengthFactor = lengthFactors[ownStep];

  // Merges the parents' rankings. A hypothesis may finish only if it is among the step's best \`width\`.
  var used: array<u32, ${capacity}>;
  var live = 0u;
  for (var rank = 0u; select(live, rank, last) < params.width; rank++) {
    var parent = parents;
    var pick = 0u;
    var best = 0.0;
    for (var other = 0u; other < parents; other++) {
      let at = 2u * ((firstRow + other) * (params.width + 2u) + used[other]);
      let extended = bitcast<f32>(current[liveAt(search, other) + SCORE]) + bitcast<f32>(ranked[at + 1u]);
      if (ranked[at] != ${NO_TOKEN}u && (parent == parents || extended > best)) {
        parent = other;
        pick = at;
        best = extended;
      }
    }
    if (parent == parents) { break; }
    used[parent]++;
    if (!last && ranked[pick] != params.endId) {
      put(liveAt(own, live), pick, parent, best);
      live++;
    } else if (rank < params.width) {
      let score = best * lengthFactor;
      var place = finished;
      for (; place > 0u && scoreAt(finishedAt(own, place - 1u)) < score; place--) {
        if (place == params.kept) { continue; }
        let entry = finishedAt(own, place);
        for (var word = 0u; word < WORDS; word++) { states[entry + word] = states[entry - WORDS + word]; }
      }
      if (place < params.kept) { put(finishedAt(own, place), pick, parent, score); }
      finished = min(finished + 1u, params.kept);
    }
  }
  let leader = scoreAt(liveAt(own, 0u)) * lengthFactor;
  let beaten = finished == params.kept && scoreAt(finishedAt(own, params.kept - 1u)) >= leader;
  states[header + DONE] = u32(live == 0u || (beaten && params.stopEarly != 0u));
  states[header + LIVE] = live;
  states[header + FINISHED] = finished;
  states[header + TAKEN] = ownStep + 1u;
  for (var word = 0u; word < stateAt(1u); word++) { current[stateAt(search) + word] = states[header + word]; }`,
    },
  ),
);

/** The next step's rows: each one's last token, and its parent's row. An empty place gets token 0 and a real parent. */
export const beamRowsKernel = template((capabilities: Capabilities) =>
  byItem(
    { capabilities, cellSize: 1 },
    {
      name: 'beamRows',
      buffers: { current: 'read u32', searches: 'read u32', tokens: 'write u32', parents: 'write u32' },
      uniforms: { width: 'u32', kept: 'u32' },
      declarations: STATES,
      body: `
  let search = searches[index / params.width];
  let place = index % params.width;
  let live = place < current[stateAt(search) + LIVE];
  tokens[index] = select(0u, current[liveAt(search, place) + TOKEN], live);
  parents[index] = current[stateAt(search) + FIRSTROW] + select(0u, current[liveAt(search, place) + PARENT], live);`,
    },
  ),
);
