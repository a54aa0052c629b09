// Two faults of wesl 0.7.31, mended from outside. Each has a test, and can go when that passes without it.

import { type AbstractElem, type BinaryExpression, childElems } from 'wesl/core';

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
