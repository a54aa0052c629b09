import { expect, test } from 'vitest';
import { tableLines } from '../src/table.ts';

test('columns line up whatever the width of their characters, and no line ends in spaces', () => {
  const rows = [['が', 'x', '7'], ['e\u0301te\u0301', '👩‍🔬', '10.5'], ['a']];
  expect(tableLines(rows)).toEqual(['が   x   7', 'e\u0301te\u0301  👩‍🔬  10.5', 'a']);
  expect(tableLines(rows, { rightFrom: 1 })).toEqual(['が    x     7', 'e\u0301te\u0301  👩‍🔬  10.5', 'a']);
});
