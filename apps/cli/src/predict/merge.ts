// Puts the outputs of shards back into the order of the input, and refuses a set that is not whole.

import { open, realpath } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import { gunzipSync } from 'node:zlib';
import { ForewordError } from '@foreword/core';
import { readLines } from '@foreword/text/node';
import { type Header, readJournal, readWindow } from './journal.ts';
import { findJournal, sideNames } from './side-files.ts';

/** All the output for one line of input. */
interface LineRecord {
  line: number;
  text: string;
}

type Records = AsyncGenerator<LineRecord, undefined>;

const CHUNK_CHARACTERS = 2 ** 16;

/** Checks what can be checked beforehand, and gives the merged text in pieces. */
export async function mergeShards(given: string[]): Promise<AsyncIterable<string>> {
  const paths = await Promise.all(given.map((path) => realpath(path)));
  // A pattern such as out.* takes in the shards' own journals.
  const beside = new Set(paths.flatMap((path) => [...sideNames(path, 'shard'), ...sideNames(path, 'progress')]));
  const outputs = paths.filter((path) => !beside.has(path));
  for (const path of outputs) {
    if (await findJournal(path, 'progress')) {
      throw new ForewordError(`${path} is not finished. Run its command again with --resume.`);
    }
  }
  const journals = await Promise.all(outputs.map((path) => findJournal(path, 'shard')));
  if (journals.includes(undefined)) return inOrder(outputs.map(jsonRecords));

  const shards = await Promise.all(outputs.map((path, at) => describeShard(path, journals[at]!)));
  const [first] = shards as [(typeof shards)[0]];
  const stranger = shards.find(({ whole }) => !isDeepStrictEqual(whole, first.whole));
  if (stranger) {
    throw new ForewordError(
      `${first.path} and ${stranger.path} differ in their input, model, options or count of shards.`,
    );
  }
  for (let index = 0; index < first.whole.count; index++) {
    const found = shards.filter(({ header }) => header.shard?.index === index).length;
    if (found !== 1)
      throw new ForewordError(`Shard ${index}/${first.whole.count} is ${found ? 'given twice' : 'missing'}.`);
  }
  return inOrder(shards.map(({ path, journal, header }) => journalledRecords(path, journal, header)));
}

async function describeShard(path: string, journal: string) {
  let header: Header | undefined;
  for await (const entry of readJournal(journal)) {
    if ('run' in entry) header = entry;
    if ('wholeInput' in entry && header?.shard) {
      return { path, journal, header, whole: { job: header.job, count: header.shard.count, input: entry.wholeInput } };
    }
  }
  throw new ForewordError(`${journal} is damaged.`);
}

/** Works for any format, since the journal says where each line's output ends. */
async function* journalledRecords(path: string, journal: string, { shard, gzip }: Header): Records {
  const file = await open(path);
  try {
    let [position, line] = [0, shard!.index + 1];
    for await (const entry of readJournal(journal)) {
      if (!('output' in entry)) continue;
      const stored = await readWindow(file, position, entry);
      if (!stored) throw new ForewordError(`${path} has changed since it was written.`);
      position += entry.bytes;
      const bytes = gzip ? gunzipSync(stored) : stored;
      let start = 0;
      for (const size of entry.sizes ?? []) {
        yield { line, text: bytes.toString('utf8', start, start + size) };
        start += size;
        line += shard!.count;
      }
    }
  } finally {
    await file.close();
  }
}

/** For shards that were written to stdout. With --incremental, a record has several lines. */
async function* jsonRecords(path: string): Records {
  let record: LineRecord | undefined;
  for await (const text of readLines(path)) {
    if (text.trim() === '') continue;
    const line = lineNumberOf(text, path);
    if (record && record.line !== line) yield record;
    record = { line, text: `${record?.line === line ? record.text : ''}${text}\n` };
  }
  if (record) yield record;
}

function lineNumberOf(text: string, path: string): number {
  try {
    const { line } = JSON.parse(text);
    if (Number.isInteger(line)) return line;
  } catch {}
  throw new ForewordError(`${path} is cut short or is not JSON Lines. Other formats need each shard's .shard file.`);
}

async function* inOrder(shards: Records[]): AsyncGenerator<string> {
  const heads = new Map<number, { text: string; shard: Records }>();
  let line = 1;
  const advance = async (shard: Records) => {
    const { value } = await shard.next();
    if (!value) return;
    if (value.line < line || heads.has(value.line)) throw new ForewordError(`Line ${value.line} is there twice.`);
    heads.set(value.line, { text: value.text, shard });
  };
  try {
    for (const shard of shards) await advance(shard);
    let chunk = '';
    while (heads.size > 0) {
      const head = heads.get(line);
      if (!head) throw new ForewordError(`Line ${line} is in none of the files. A shard is missing or cut short.`);
      heads.delete(line++);
      chunk += head.text;
      await advance(head.shard);
      if (chunk.length < CHUNK_CHARACTERS && heads.size > 0) continue;
      yield chunk;
      chunk = '';
    }
  } finally {
    await Promise.all(shards.map((shard) => shard.return(undefined)));
  }
}
