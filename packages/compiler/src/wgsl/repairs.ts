// Three faults of wesl 0.7.31, mended from outside. Each has a test, and can go when that passes without it.

import { type AbstractElem, type BinaryExpression, childElems, type DeclIdent, type RefIdent } from 'wesl/core';

const HEX_FLOAT = /(?<![\w.])0x(?=[\da-f]*[.p])([\da-f]*)\.?([\da-f]*)(?:p([+-]?\d+))?/gi;

/** It parses a hexadecimal float, but cannot evaluate one. */
export function withDecimalFloats(source: string): string {
  return source.replace(HEX_FLOAT, (_, whole: string, fraction: string, power = '0') =>
    (Number.parseInt(whole + fraction, 16) * 2 ** (Number(power) - 4 * fraction.length)).toExponential(),
  );
}

const LEVELS = ['|| &&', '| ^ &', '== != < <= > >=', '<< >>', '+ -', '* / %'];
const PRECEDENCE = new Map(LEVELS.flatMap((operators, level) => operators.split(' ').map((each) => [each, level])));
const precedenceOf = ({ operator }: BinaryExpression) => PRECEDENCE.get(operator.value)!;

function rotate(node: BinaryExpression): void {
  const { left } = node;
  if (left.kind !== 'binary-expression' || precedenceOf(left) >= precedenceOf(node)) return;
  const right = { ...node, left: left.right, start: left.right.start };
  rotate(right);
  Object.assign(node, { left: left.left, operator: left.operator, right });
}

/** It reads `a < b * c + d` as `(a < b * c) + d`. Brackets in the source are nodes of their own, so they are safe. */
export function restorePrecedence(node: AbstractElem): void {
  for (const child of childElems(node)) restorePrecedence(child);
  if (node.kind === 'binary-expression') rotate(node);
}

function* descendantsOf(node: AbstractElem): Generator<AbstractElem> {
  yield node;
  for (const child of childElems(node)) yield* descendantsOf(child);
}

/**
 * In `let x = x + 1`, it takes the second `x` for the new one, whose scope begins only after its declaration. This
 * gives the source with the last such declaration renamed, or undefined if there is none.
 */
export function withoutShadowing(
  source: string,
  module: AbstractElem,
  declarationOf: (name: RefIdent) => DeclIdent | undefined,
) {
  const uses = [...descendantsOf(module)].flatMap((node) =>
    node.kind === 'ref' ? { end: node.end, declared: declarationOf(node.ident) } : [],
  );
  const isInside = ({ end, declared }: (typeof uses)[number]) => {
    const { kind, start = 0, end: past = 0 } = declared?.declElem ?? {};
    return !declared?.isGlobal && (kind === 'let' || kind === 'var' || kind === 'const') && start < end && end <= past;
  };
  const declared = uses.findLast(isInside)?.declared;
  if (!declared) return undefined;
  const name = [...descendantsOf(declared.declElem!)].find((node) => node.kind === 'decl')!;
  const ends = [name.end, ...uses.flatMap((use) => (use.declared === declared && !isInside(use) ? use.end : []))];
  return ends
    .sort((a, b) => b - a)
    .reduce((text, end) => `${text.slice(0, end)}_${name.end}${text.slice(end)}`, source);
}
