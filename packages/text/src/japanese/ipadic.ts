// IPADIC, read in place from the files of kuromoji's dictionary.

import { readDictionaryFile } from '#japanese-dictionary';

/** What the dictionary says of a word. A field that does not apply is `*`. */
export interface Entry {
  /** Part of speech, such as 動詞. */
  pos: string;
  /** Its first subdivision, such as 自立. */
  subPos: string;
  /** Its second subdivision, such as 人名. */
  detail: string;
  /** Class of inflection, such as 一段. */
  conjugation: string;
  /** Inflected form, such as 連用形. */
  form: string;
  /** The dictionary form. */
  lemma: string;
  /** In katakana; `*` for a word that the dictionary lacks. */
  reading: string;
  /** False for the stand-in entry of a word that the dictionary lacks. */
  isKnown: boolean;
}

/** Far more than the words of a book. */
const MOST_DECODED = 2 ** 16;
const decoder = new TextDecoder();

/** The known words by the ids of their spellings, or the stand-ins by classes of characters. */
export class Entries {
  /** Five 16-bit numbers an entry: its left and right contexts, its cost, and two for the place of its text. */
  readonly fields: Int16Array;
  /** The number of ids, then for each the id, its number of entries, and their offsets in bytes into `fields`. */
  readonly lists: Int32Array;
  /** For each id, the place in `lists` of its number of entries. */
  readonly starts: Int32Array;
  readonly #texts: Uint8Array;
  readonly #isKnown: boolean;
  readonly #decoded = new Map<number, Entry>();

  constructor([fields, texts, lists]: ArrayBufferLike[], isKnown: boolean) {
    this.fields = new Int16Array(fields!);
    this.#texts = new Uint8Array(texts!);
    this.lists = new Int32Array(lists!);
    this.#isKnown = isKnown;
    const file = this.lists;
    this.starts = new Int32Array(file.length);
    for (let [left, at] = [file[0]!, 1]; left > 0; left--, at += 2 + file[at + 1]!) this.starts[file[at]!] = at + 1;
  }

  /** The entry whose fields start at `at`. */
  read(at: number): Entry {
    let entry = this.#decoded.get(at);
    if (entry) return entry;
    const start = (this.fields[at + 3]! & 0xffff) | (this.fields[at + 4]! << 16);
    const text = decoder.decode(this.#texts.subarray(start, this.#texts.indexOf(0, start)));
    const [, pos = '*', subPos = '*', detail = '*', , conjugation = '*', form = '*', lemma = '*', reading = '*'] =
      text.split(',');
    const isKnown = this.#isKnown;
    entry = { pos, subPos, detail, conjugation, form, lemma, reading: isKnown ? reading : '*', isKnown };
    if (this.#decoded.size === MOST_DECODED) this.#decoded.clear();
    this.#decoded.set(at, entry);
    return entry;
  }
}

export interface CharacterClass {
  /** An unknown word may start here even if a known one does. */
  isAlwaysTried: boolean;
  /** An unknown word takes the whole run of this class. */
  isGrouped: boolean;
}

export interface Dictionary {
  /** A double-array trie of the spellings in UTF-8. After a spelling, byte 0 leads to a base of minus its id, less 1. */
  base: Int32Array;
  check: Int32Array;
  known: Entries;
  unknown: Entries;
  /** The numbers of right and left contexts, then the cost of each left one after each right one. */
  connections: Int16Array;
  /** By UTF-16 code unit. */
  classIds: Uint8Array;
  classes: CharacterClass[];
}

/** Each has its two flags, four bytes that are not used, and a name that ends in 0. Zeros fill the file up. */
function readClasses(bytes: Uint8Array): CharacterClass[] {
  const classes: CharacterClass[] = [];
  for (let at = 0; bytes[at + 6]; at = bytes.indexOf(0, at + 6) + 1 || bytes.length) {
    classes.push({ isAlwaysTried: bytes[at] === 1, isGrouped: bytes[at + 1] === 1 });
  }
  return classes;
}

export async function readDictionary(location?: string): Promise<Dictionary> {
  const read = (...names: string[]) => Promise.all(names.map((name) => readDictionaryFile(`${name}.dat.gz`, location)));
  const [[base, check, connections, classIds, classes], known, unknown] = await Promise.all([
    read('base', 'check', 'cc', 'unk_char', 'unk_invoke'),
    read('tid', 'tid_pos', 'tid_map'),
    read('unk', 'unk_pos', 'unk_map'),
  ]);
  return {
    base: new Int32Array(base!),
    check: new Int32Array(check!),
    known: new Entries(known, true),
    unknown: new Entries(unknown, false),
    connections: new Int16Array(connections!),
    classIds: new Uint8Array(classIds!),
    classes: readClasses(new Uint8Array(classes!)),
  };
}
