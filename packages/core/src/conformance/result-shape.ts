// The rules that any one result must keep, so that hosts can print and draw it.

import type { Candidate, Input, Result } from '../plugin/result.ts';

type Rule = [holds: boolean, fault: string];

/** Empty if `result` is a well-formed answer to `input`, with at most `top` candidates. */
export function faultsOf(result: Result, input: Input, top: number): string[] {
  const { candidates, tokens = [], attention = [], chunks, anticipated = [], alignments = [] } = result;
  const isBlank = input.text.trim() === '';
  const headCount = (chunks?.length ?? 0) + anticipated.length;
  const targetCount = candidates[0]?.tokens?.length ?? 0;
  const rules: Rule[] = [
    [result.text === input.text, "text is not the input's own"],
    [!isBlank || candidates.length === 0, 'blank input has candidates'],
    ...[result, ...anticipated].flatMap((ranked) => candidateRules(ranked.candidates, top)),
    [candidates.every(({ text }) => text.startsWith(input.prefix ?? '')), 'a candidate does not keep the typed prefix'],
    [[result.other, result.none].every((p = 0) => p >= 0 && p <= 1), 'other or none is not a probability'],
    [
      tokens.every(({ text, start, end }) => start === undefined || input.text.slice(start, end) === text),
      "a token's offsets do not slice the input",
    ],
    [
      attention.every((row) => row.length === tokens.length && row.every(Number.isFinite)),
      'attention does not have one finite weight a token',
    ],
    [isBlank || !chunks || chunks.map(({ text }) => text).join('') === input.text, 'chunks do not join to the input'],
    [
      (chunks ?? []).every(({ head }, i) => head === -1 || (head !== i && isIndex(head, headCount))),
      "a chunk's head is out of range",
    ],
    [
      alignments.every(([source, target]) => isIndex(source, tokens.length) && isIndex(target, targetCount)),
      'an alignment is out of range',
    ],
  ];
  return rules.filter(([holds]) => !holds).map(([, fault]) => fault);
}

function candidateRules(candidates: Candidate[], top: number): Rule[] {
  return [
    [candidates.length <= top, `there are more than ${top} candidates`],
    [candidates.every(({ score }) => Number.isFinite(score)), 'a score is not finite'],
    [candidates.slice(1).every(({ score }, i) => !(score > candidates[i]!.score)), 'candidates are not best first'],
    [new Set(candidates.map(({ text }) => text)).size === candidates.length, 'a candidate is listed twice'],
  ];
}

function isIndex(index: number, length: number): boolean {
  return Number.isInteger(index) && index >= 0 && index < length;
}
