// --glossary, --memory and --learn through the command and the server.

import { expect, test } from 'vitest';
import { foreword, read, save } from './command.ts';
import { serve } from './server.ts';

save('terms.csv', '\ufeffFrench;English\r\nvoiture;automobile\r\ntaxi;cab\r\n');
save('memory.tsv', 'Il pleut.\tRain, rain.\n');

test('predict uses every file, and never writes over one', async () => {
  save('more.tsv', 'chien\thound\n');
  const command = 'predict inmt-fr-en --glossary terms.csv --glossary more.tsv --memory memory.tsv';
  const { stdout } = await foreword(command, 'Il pleut.\nLe chien est dans la voiture.\n');
  expect(stdout).toBe('Rain, rain.\nThe hound is in the automobile.\n');
  expect((await foreword(`${command} --output memory.tsv`, 'Oui.')).code).toBe(2);
  expect((await foreword('predict verb-de --memory memory.tsv')).stderr).toContain('are for translators');
});

test.each(['inmt-fr-en --no-simulate', 'smt-es-en'])(
  'eval %s --learn knows a reference only once it was scored',
  async (model) => {
    const reference = 'Purple monkeys juggle seven dishwashers';
    save('twice.src', 'Tom canta bien.\nTom canta bien.\n');
    save('twice.ref', `${reference}\n${reference}\n`);
    const { bleu } = JSON.parse((await foreword(`eval ${model} twice.src twice.ref --learn --json`)).stdout).metrics;
    expect(bleu).toBeGreaterThan(30);
    expect(bleu).toBeLessThan(75);
  },
);

test("the server gives a file to its own languages, and keeps one client's additions from another", async () => {
  const server = await serve('--glossary terms.csv --memory memory.tsv');
  const translate = async (q, source) =>
    (await server.call('/translate', { q, source, target: 'en' })).json.translatedText;
  expect(await translate(['Il pleut.', 'Mon taxi est rouge.'], 'fr')).toEqual(['Rain, rain.', 'My cab is red.']);
  expect(await translate('Mi taxi es rojo.', 'es')).toBe('My taxi is red.');

  const [own, other] = await Promise.all([0, 1].map(() => server.connect('/v1/models/inmt-fr-en/stream')));
  const [added, steered] = await own.ask(
    { id: 1, remember: { source: 'Il neige.', target: 'A secret.' } },
    { text: 'Il neige.' },
  );
  expect([added, steered.candidates[0].text]).toEqual([{ id: 1, remembered: true }, 'A secret.']);
  expect(
    JSON.stringify([await other.ask({ text: 'Il neige.', top: 5 }), await translate('Il neige.', 'fr')]),
  ).not.toContain('secret');
  expect(await own.ask({ remember: { source: 'a' } })).toMatchObject([{ status: 400 }]);
  server.child.kill();
});

test('the server refuses a file that no model can use', async () => {
  save('dutch.tsv', 'nl\tit\nfiets\tbici\n');
  expect((await foreword('serve --port 0 --glossary dutch.tsv')).stderr).toContain(
    'No model here translates the languages of dutch.tsv',
  );
});

test('translate takes whole segments from a memory, and never writes over it', async () => {
  const po = (...pairs) =>
    `msgid ""\nmsgstr "Language: en\\nContent-Type: text/plain; charset=UTF-8\\n"\n${pairs.map(([id, text = '']) => `\nmsgid "${id}"\nmsgstr "${text}"\n`).join('')}`;
  save('old.po', po(['&Ouvrir %s\\nVite  !', 'Load %s &now']));
  save('new.po', po(['&Ouvrir %s\\nVite  !'], ['Ma voiture est rouge.']));
  const command = 'translate new.po --model inmt-fr-en --glossary terms.csv --memory old.po --output';
  await foreword(`${command} done.po`);
  expect(
    read('done.po')
      .match(/(?<=^msgstr ").+(?=")/gm)
      .slice(-2),
  ).toEqual(['Load %s &now', 'My automobile is red.']);
  expect((await foreword(`${command} old.po`)).stderr).toContain('also an input');
});
