// Reads bunsetsu trees from KNP files, CaboCha lattices and CoNLL-U with BunsetuBILabel.

import { MAX_SENTENCE_WORDS, readAnnotated, refuseLongSentence } from '../annotated/read.ts';
import { UnreadableInputError } from '../lines/decode.ts';
import type { LineSource } from '../lines/parallel.ts';
import { ANTICIPATED, type Bunsetsu, KNP_ESCAPES } from './tree.ts';

/** `* 2D` in KNP; `* 0 2D` in CaboCha and the older Kyoto corpus. The word `*` has no number after it. */
const CHUNK_LINE = /^\* (?:(\d+) )?(-?\d+)[A-Z]+(?: |$)/;
const BASE_PHRASE_LINE = /^\+ (?:\d+ )?-?\d+[A-Z]+(?: |$)/;
const ANTICIPATED_NOTE = new RegExp(`^#.*\\b${ANTICIPATED}:([\\d>,]+)`);
/** Of the comments and blank lines before the first sentence, which are held until it tells the format. */
const MAX_OPENING_CHARACTERS = 4_000_000;
const KNP_FIELDS = 7;
const UNESCAPED = new Map([...KNP_ESCAPES].map(([character, spelling]) => [spelling, character]));

/** In both formats a word may be `#`, but only after a chunk's line. CaboCha's extensions may follow the words. */
function isComment(line: string, inSentence: boolean): boolean {
  return inSentence ? /^#! [A-Z]/.test(line) : line.startsWith('#');
}

function surfaceOf(line: string): string {
  const tab = line.indexOf('\t');
  if (tab > 0 && !/\S \S+ /.test(line.slice(0, tab))) return line.slice(0, tab);
  const fields = line.split(' ', KNP_FIELDS);
  if (fields.length < KNP_FIELDS || !fields[0]) throw new UnreadableInputError('expected a word of KNP or CaboCha');
  return UNESCAPED.get(fields[0]) ?? fields[0];
}

function refuseEmpty(chunk: Bunsetsu | undefined): void {
  if (chunk?.text === '') throw new UnreadableInputError('a chunk of this sentence has no word');
}

async function* readLattices(source: LineSource): AsyncGenerator<Bunsetsu[]> {
  let [chunks, anticipated]: [Bunsetsu[], string[]] = [[], []];
  let [number, words, characters] = [0, 0, 0];

  function endSentence(): Bunsetsu[] {
    const ended = chunks;
    refuseEmpty(ended.at(-1));
    // Published corpora have a few heads past the end, which must not be taken for anticipated ones.
    for (const [index, chunk] of ended.entries()) if (chunk.head >= ended.length) chunk.head = index;
    for (const note of anticipated) {
      const [, index, rank] = /^(\d+)>(\d+)$/.exec(note) ?? [];
      const chunk = ended[Number(index)];
      if (!chunk || Number(rank) >= ended.length)
        throw new UnreadableInputError(`this sentence's ${ANTICIPATED} note does not fit it`);
      chunk.head = ended.length + Number(rank);
    }
    [chunks, anticipated, words, characters] = [[], [], 0, 0];
    return ended;
  }

  function take(line: string): Bunsetsu[] | undefined {
    if (line.trimEnd() === 'EOS') return endSentence();
    const open = chunks.at(-1);
    const [, id = chunks.length, head] = CHUNK_LINE.exec(line) ?? [];
    if (Number(id) !== chunks.length) {
      throw new UnreadableInputError(`expected chunk ${chunks.length}, but found ${id}. Is an EOS missing?`);
    }
    if (head !== undefined) {
      refuseEmpty(open);
      chunks.push({ text: '', head: Math.max(-1, Number(head)) });
    } else if (isComment(line, open !== undefined))
      anticipated = ANTICIPATED_NOTE.exec(line)?.[1]?.split(',') ?? anticipated;
    else if (line.startsWith('# S-ID:')) throw new UnreadableInputError('the sentence before has no EOS');
    else if (line.trim() !== '' && !BASE_PHRASE_LINE.test(line)) {
      if (!open)
        throw new UnreadableInputError('expected a chunk such as "* 2D" (KNP) or "* 0 2D" (CaboCha), or CoNLL-U');
      if (++words > MAX_SENTENCE_WORDS)
        throw new UnreadableInputError(`a sentence has over ${MAX_SENTENCE_WORDS} words`);
      characters += line.length;
      refuseLongSentence(characters);
      // KNP lists other readings of a word on lines that start with @.
      if (!/^@ (?!@ @ )/.test(line)) open.text += surfaceOf(line);
    }
    return undefined;
  }

  for await (const line of source) {
    number++;
    let ended: Bunsetsu[] | undefined;
    try {
      ended = take(line);
    } catch (error) {
      if (!(error instanceof UnreadableInputError)) throw error;
      throw new UnreadableInputError(`${source.name}, line ${number}: ${error.message.replace(/(?<!\?)$/, '.')}`);
    }
    if (ended?.length) yield ended;
  }
  if (chunks.length > 0) throw new UnreadableInputError(`${source.name} ends without EOS. Is it cut short?`);
}

/** A chunk's head is the chunk of its last word that has a head elsewhere. */
function chunksOfRows(rows: string[][]): Bunsetsu[] {
  const chunks: Bunsetsu[] = [];
  const notes = rows.map((row) => new Map(row[9]!.split('|').map((pair) => pair.split('=') as [string, string])));
  const owners = rows.map((row, index) => {
    const label = notes[index]!.get('BunsetuBILabel');
    if (label !== 'B' && label !== 'I') throw new UnreadableInputError(`"${row[1]}" has no BunsetuBILabel`);
    if (label === 'B' || index === 0) chunks.push({ text: '', head: -1 });
    const isSpaced = notes[index]!.get('SpaceAfter') !== 'No' && index < rows.length - 1;
    chunks.at(-1)!.text += isSpaced ? `${row[1]} ` : row[1];
    return chunks.length - 1;
  });
  for (const [index, row] of rows.entries()) {
    const head = row[6] === '0' ? -1 : owners[Number(row[6]) - 1];
    if (head === undefined) throw new UnreadableInputError(`"${row[1]}" has the head "${row[6]}"`);
    const rank = Number(notes[index]!.get(ANTICIPATED));
    if (rank >= rows.length || rank % 1) throw new UnreadableInputError(`"${row[1]}" has ${ANTICIPATED}=${rank}`);
    if (head !== owners[index]) chunks[owners[index]!]!.head = rank >= 0 ? chunks.length + rank : head;
  }
  return chunks;
}

async function* readConllu(source: LineSource): AsyncGenerator<Bunsetsu[]> {
  let number = 0;
  for await (const { words } of readAnnotated(source, { keepFields: true })) {
    number++;
    try {
      yield chunksOfRows(words.map(({ fields }) => fields!));
    } catch (error) {
      if (!(error instanceof UnreadableInputError)) throw error;
      throw new UnreadableInputError(`${source.name}, sentence ${number}: ${error.message}.`);
    }
  }
}

/**
 * Each sentence's chunks. The first line that is no comment decides the format, and the source is read once.
 * A head that the file puts outside its sentence is given as the chunk itself.
 */
export async function* readBunsetsu(source: LineSource): AsyncGenerator<Bunsetsu[]> {
  const lines = source[Symbol.asyncIterator]();
  const opening: string[] = [];
  let characters = 0;
  try {
    for (let next = await lines.next(); !next.done; next = await lines.next()) {
      opening.push(next.value);
      characters += next.value.length + 1;
      if (characters > MAX_OPENING_CHARACTERS) {
        throw new UnreadableInputError(
          `${source.name} has no sentence in its first ${MAX_OPENING_CHARACTERS} characters.`,
        );
      }
      if (/\r./.test(next.value)) {
        throw new UnreadableInputError(`${source.name}: lines end in a lone CR. Save the file with LF or CRLF.`);
      }
      if (!/^(#|\s*$)/.test(next.value)) break;
    }
    const replayed = {
      name: source.name,
      async *[Symbol.asyncIterator]() {
        yield* opening;
        yield* { [Symbol.asyncIterator]: () => lines };
      },
    };
    const isConllu = /^\d[\d-]*(\t[^\t]*){9}$/.test(opening.at(-1)?.trimEnd() ?? '');
    yield* isConllu ? readConllu(replayed) : readLattices(replayed);
  } finally {
    await lines.return?.();
  }
}
