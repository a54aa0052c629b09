// Live use in a pipe, and a plugin's output file, with the simul starter.

import { expect, test } from 'vitest';
import { foreword, jsonLines, read, save, start } from './command.ts';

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
