// Translate Toolkit reads the catalogues that Foreword writes, and Python's gettext runs their plural formulas.

import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { openDocument } from '../src/index.ts';

const SCRIPT = `
import gettext, json, sys
from translate.storage import po
store = po.pofile.parsestring(sys.stdin.buffer.read())
form = gettext.c2py(store.getheaderplural()[1])
unit = store.units[1]
print(json.dumps([[str(unit.target.strings[form(n)]) for n in json.loads(sys.argv[1])], unit.isfuzzy()]))
`;

test.each(['ar', 'cs', 'fr', 'ga', 'ja', 'lt', 'pl', 'ro', 'ru', 'sl'])(
  'each number finds its own form in %s',
  async (to) => {
    const document = await openDocument(
      'a.pot',
      'msgid "%d oar"\nmsgid_plural "%d oars"\nmsgstr[0] ""\nmsgstr[1] ""\n',
      { to },
    );
    const wording = (n) => `"${new Intl.PluralRules(to).select(n)}"\\\n\té`;
    const input = await document.write(
      document.segments.map(({ count }) => ({ target: wording(count), confirmed: false })),
    );
    const numbers = [...Array(250).keys()];
    const output = execFileSync(process.env.FOREWORD_PYTHON, ['-c', SCRIPT, JSON.stringify(numbers)], {
      input,
      encoding: 'utf8',
    });
    expect(JSON.parse(output)).toEqual([numbers.map(wording), true]);
  },
);
