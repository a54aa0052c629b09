// Live use in a pipe, and a plugin's output file, with the simul starter.

import { on, once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { foreword, jsonLines, read, save, start } from './command.ts';
import { serve } from './server.ts';

test('interpret answers each line while the pipe is open, and goes on after a bad one', async () => {
  const { child, finished, until } = start('interpret --idle 0 --max-lag 0');
  child.stdin.write('{"text": "ich bin", "time": 0.5}\r\n');
  await until('stdout', '"source":"ich bin"');
  child.stdin.end('ich bin\n{"text": "ich bin müde", "final": true, "time": 1}');
  const { code, stdout, stderr } = await finished;
  expect(jsonLines(stdout).at(-1)).toMatchObject({
    committed: expect.stringMatching(/^I.*m tired\.$/),
    final: true,
    end: 1,
  });
  expect([code, stderr]).toEqual([1, expect.stringContaining('error: line 2: Not valid JSON')]);
});

test('eval writes the log where it is told, but never over its input', async () => {
  save('test.de', 'Ich bin müde.\n');
  save('test.en', 'I am tired.\n');
  const { stdout } = await foreword(
    'eval simul-de-en test.de test.en --json --policy wait-k --k 3 --instances out/instances.log',
  );
  expect(JSON.parse(stdout).metrics).toMatchObject({ laal: 3, flicker: expect.any(Number) });
  expect(jsonLines(read('out/instances.log'))).toMatchObject([{ source_length: 3, reference: 'I am tired.' }]);
  const refused = await foreword('eval simul-de-en test.de test.en --instances test.en');
  expect([refused.code, read('test.en')]).toEqual([2, 'I am tired.\n']);
});

test('the server interprets over a WebSocket, with any translator', async () => {
  const server = await serve('');
  onTestFinished(() => server.child.kill());
  const live = await server.connect('/v1/models/simul-de-en/interpret?maxLag=0');
  const [first, bad, last] = await live.ask(
    { id: 1, text: 'ich habe zwei hunde und', final: false, time: 1 },
    { id: 2, time: 1.5 },
    { id: 3, text: 'ich habe drei hunde', final: true, start: 0.25, time: 2 },
  );
  expect(first).toMatchObject({ id: 1, captions: [{ sentence: 1, final: false }], cues: [] });
  expect(bad).toMatchObject({ id: 2, status: 400, error: expect.stringContaining('There is no text') });
  expect(last.cues).toEqual([{ number: 1, start: 0.25, end: 2, lines: ['I have three dogs.'] }]);

  const plain = await server.connect('/v1/models/inmt-fr-en/interpret?idle=0.05');
  // The second answer comes unasked, when the feed has been silent.
  plain.socket.send(JSON.stringify({ text: 'je suis fatigué', final: false }));
  const answers = [];
  for await (const [data] of on(plain.socket, 'message')) if (answers.push(JSON.parse(data)) === 2) break;
  expect(answers[1].captions).toMatchObject([{ committed: expect.stringMatching(/tired\.$/), final: true }]);
  plain.socket.send('{"eof": 1}');
  expect(JSON.parse((await once(plain.socket, 'message'))[0]).cues).toHaveLength(1);

  for (const path of ['verb-de/interpret', 'simul-de-en/interpret?pause=-1']) {
    await expect(server.connect(`/v1/models/${path}`)).rejects.toThrow('400');
  }
});
