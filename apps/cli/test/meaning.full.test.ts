// Text that translators are apt to damage, through the command and the server, with t5-small from the hub.

import { beforeAll, expect, test } from 'vitest';
import { foreword, jsonLines, read } from './command.ts';
import { serve } from './server.ts';

const CASES = {
  fr: [
    ['No.', 'Non.'],
    [
      'i am tired. the cat sleeps. it rains. tom is here.',
      /^je suis fatigué\. le chat \S+\. \S+ pl\S+\. Tom est ici\.$/,
    ],
    ['Do <em>not</em> delete the file.', /^(<em>Ne<\/em> \S+ pas|Ne \S+ <em>pas<\/em>) le fichier\.$/],
    ['She bought a <b>red</b> car.', 'Elle a acheté une voiture <b>rouge</b>.'],
    [
      'Do <b>not</b> share your <i>password</i>.',
      /^(<b>Ne<\/b> partagez pas|Ne partagez <b>pas<\/b>) votre <i>mot de passe<\/i>\.$/,
    ],
    ['%d files were deleted', '%d fichiers ont été supprimés'],
    ['You have {n} new messages.', 'Vous avez {n} nouveaux messages.'],
    ['{count, plural, one {# file} other {# files}}', '{count, plural, one {# fichier} other {# fichiers}}'],
    ['NATO AND THE USA SIGNED IT.', /^L'OTAN ET LES ÉTATS-UNIS /],
  ],
  de: [
    [
      'The total is €318.45 plus $1,077.10 in fees.',
      /318,45 (€|Euro|EUR) .*(\$1[ .]077,10|1[ .]077,10 (\$|USD|Dollar))/,
    ],
    ['WHERE IS THE NEAREST STATION?', 'WO IST DER NÄCHSTE BAHNHOF?'],
    [
      'Run `npm install --save-dev` and open **the settings**.',
      /^\S+ Sie `npm install --save-dev` .*\*\*die Einstellungen\*\*\.$/,
    ],
  ],
};

beforeAll(async () => {
  for (const language of Object.keys(CASES)) {
    const { code, stderr } = await foreword(
      `import google-t5/t5-small --language en-${language} --storage int8 --out ${language}`,
    );
    if (code !== 0) throw new Error(stderr);
  }
});

test('the import chooses the layer that aligns best by gold links', () => {
  expect(JSON.parse(read('fr/model.json')).settings.alignment).toContainEqual({ layer: 1, step: 'reads' });
});

test.each(Object.entries(CASES))('predict into %s', async (language, cases) => {
  const { stdout, stderr } = await foreword(
    `predict ${language} --format jsonl`,
    cases.map(([text]) => text).join('\n'),
  );
  expect(jsonLines(stdout).map(({ candidates }) => candidates[0].text)).toEqual(
    cases.map(([, expected]) => (expected instanceof RegExp ? expect.stringMatching(expected) : expected)),
  );
  expect(stderr).not.toContain('warning');
});

test('/translate takes a sentence of HTML whole', async () => {
  const server = await serve('fr --no-starters');
  const q = '<p title="Thank you.">She bought a <b>red</b> car.</p>';
  const { json } = await server.call('/translate', { q, source: 'en', target: 'fr', format: 'html' });
  expect(json.translatedText).toMatch(
    /^<p title="(Merci|Je vous remercie)\.">Elle a acheté une voiture <b>rouge<\/b>\.<\/p>$/,
  );
});
