// Translate Toolkit reads the XLIFF and TMX that Foreword writes.

import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { createXliff, writeTmx, writeXliff } from '../src/index.ts';

const SCRIPT = `
import json, sys
from translate.storage import tmx, xliff, xliff2
store = {"1.2": xliff.xlifffile, "2.0": xliff2.Xliff2File, "tmx": tmx.tmxfile}[sys.argv[1]]
units = store.parsestring(sys.stdin.buffer.read()).units
# In 1.2, whatever no reviewer has approved is fuzzy to the toolkit, so there the state tells.
done = lambda unit: unit.get_state_n() >= unit.S_UNREVIEWED if sys.argv[1] == "1.2" else not unit.isfuzzy()
print(json.dumps([[str(unit.source), str(unit.target), done(unit)] for unit in units]))
`;
const readBack = (format, input) =>
  JSON.parse(execFileSync(process.env.FOREWORD_PYTHON, ['-c', SCRIPT, format], { input, encoding: 'utf8' }));

const UNITS = [
  { source: 'Sel & <poivre>', target: '"Salt" & <pepper> ]]> 🍙', confirmed: true },
  { source: 'Été', target: 'ग्रीष्म', confirmed: false },
];
const expected = UNITS.map(({ source, target, confirmed }) => [source, target, confirmed]);

test('XLIFF 1.2', () => {
  const xml = createXliff('a.txt', [UNITS[0].source, UNITS[1].source], 'fr');
  expect(readBack('1.2', writeXliff(xml, UNITS, 'en'))).toEqual(expected);
});

test('XLIFF 2.0', () => {
  const units = UNITS.map(
    ({ source }, i) => `<unit id="u${i}"><segment><source><![CDATA[${source}]]></source></segment></unit>`,
  );
  const xml = `<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="fr"><file id="f">${units.join('')}</file></xliff>`;
  expect(readBack('2.0', writeXliff(xml, UNITS, 'en'))).toEqual(expected);
});

test('TMX', () => {
  expect(readBack('tmx', writeTmx(UNITS, ['fr', 'en']))).toEqual(
    UNITS.map(({ source, target }) => [source, target, true]),
  );
});
