// Searches written plainly, in float64. `next` gives the log-probabilities after some tokens.
import { expect } from 'vitest';
import { expectClose, largest, sum } from '../rowwise/harness.ts';

export function logSoftmax(scores: number[]): number[] {
  const peak = largest(scores);
  const logSum = Math.log(sum(scores.map((score) => Math.exp(score - peak))));
  return scores.map((score) => score - peak - logSum);
}

const EMPTY = { tokens: [], logProbabilities: [] };
const bestFirst = (hypotheses) => hypotheses.sort((a, b) => b.score - a.score);

function extensions(next, { tokens, logProbabilities }, { allowed }, { endId, banned = [], lengthPenalty = 1 }) {
  return next(tokens).flatMap((logProbability, token) => {
    if (banned.includes(token) || (tokens.length === 0 && allowed && !allowed.includes(token))) return [];
    const all = [...logProbabilities, logProbability];
    const score = sum(all) / all.length ** lengthPenalty;
    return { tokens: [...tokens, token], logProbabilities: all, score, ended: token === endId };
  });
}

export function everyHypothesis(next, request, options) {
  const below = (hypothesis) =>
    hypothesis.ended || hypothesis.tokens.length === request.maxTokens
      ? [hypothesis]
      : extensions(next, hypothesis, request, options).flatMap(below);
  return bestFirst(below(EMPTY)).slice(0, options.count);
}

export function plainBeam(next, request, options) {
  const { width, count = 1 } = options;
  let [live, finished] = [[EMPTY], []];
  for (let length = 1; live.length > 0; length++) {
    const candidates = bestFirst(live.flatMap((hypothesis) => extensions(next, hypothesis, request, options)));
    const over = ({ ended }) => ended || length === request.maxTokens;
    finished = bestFirst([...finished, ...candidates.slice(0, width).filter(over)]).slice(0, count);
    live = candidates.filter((candidate) => !over(candidate)).slice(0, width);
    if (finished[count - 1]?.score >= live[0]?.score) break;
  }
  return finished;
}

export function expectHypotheses(found, expected): void {
  const outline = ({ tokens, ended }) => ({ tokens, ended });
  const numbers = ({ score, logProbabilities }) => [score, ...logProbabilities];
  expect(found.map(outline)).toEqual(expected.map(outline));
  expectClose(found.flatMap(numbers), expected.flatMap(numbers), 1e-4);
}
