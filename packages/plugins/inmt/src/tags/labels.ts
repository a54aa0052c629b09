// Text with a tag on each word, from a tagger or from the user's own file, and those tags on its subwords.

import { type Context, ForewordError } from '@foreword/core';
import { asTagger, type Tagger } from '@foreword/tagger';
import { groupsOf, matchSpans, type Span, type Subwords, treebankWords } from '@foreword/text';
import { z } from 'zod';
import type { Source, Task } from '../decode/workspace.ts';
import type { TagMode } from '../settings.ts';
import type { Encoded } from '../train/objective.ts';
import { wordRanges } from './tag-set.ts';

export interface TaggedSpan extends Span {
  tag: string;
}

export interface Labelled {
  text: string;
  /** In order. */
  words: TaggedSpan[];
}

export interface TaggedPair extends Encoded {
  /** One for each target subword but the end. */
  tags: number[];
}

/** A text's prefixes have a number of words that grows with the square of its own. */
const TEXTS_AT_ONCE = 32;

/** The caller disposes of it. */
export async function loadTagger(context: Context, name: string): Promise<Tagger> {
  const dependency = await context.loadDependency(name);
  try {
    return asTagger(dependency);
  } catch (error) {
    dependency.dispose();
    throw error;
  }
}

/** With the mode `prefix`, each word is tagged as if its sentence broke off after it. */
export async function label(
  tagger: Tagger,
  texts: readonly string[],
  signal?: AbortSignal,
  mode?: TagMode,
): Promise<Labelled[]> {
  const results = await tagger.predict(
    texts.map((text) => ({ text })),
    { signal },
  );
  if (mode !== 'prefix') return results.map(({ text, tokens }) => ({ text, words: tokens }));
  const labels: Labelled[] = [];
  for await (const group of groupsOf(results, TEXTS_AT_ONCE)) {
    const prefixes = group.flatMap(({ tokens }) => {
      let heard: string[] = [];
      return tokens.map(({ text, startsSentence }) => {
        heard = [...(startsSentence ? [] : heard), text];
        return heard;
      });
    });
    const tagged = (await tagger.tagWords(prefixes, { signal })).values();
    for (const { text, tokens } of group) {
      labels.push({ text, words: tokens.map((word) => ({ ...word, tag: tagged.next().value!.at(-1)!.tag })) });
    }
  }
  return labels;
}

/** `label` inside a task. The texts of all tasks go to the tagger together. */
export function* askTagger(tagger: Tagger, source: Source, text: string, mode?: TagMode): Task<Labelled> {
  const call = (_: unknown, requests: { text: string }[], signal?: AbortSignal) => {
    const texts = requests.map((request) => request.text);
    return label(tagger, texts, signal, mode);
  };
  return ((yield { source, key: 'tagger', requests: [{ text }], call }) as Labelled[])[0]!;
}

const taggerOutput = z.object({
  text: z.string(),
  tokens: z.array(z.object({ text: z.string(), start: z.int(), end: z.int(), tag: z.string().min(1) })),
});

/** `line` is tags with spaces between, alone or as `word/TAG`, or a tagger's JSON Lines result. `place` names it in an error. */
export function parseTags(text: string, line: string, language: string, place: string): Labelled {
  if (line.trimStart().startsWith('{"')) {
    const result = parseTaggerOutput(line, place);
    if (result.text.normalize('NFC').trim() !== text.normalize('NFC').trim()) {
      throw new ForewordError(`${place} has the tags of another text.`);
    }
    return reworded({ text: result.text, words: result.tokens }, text, language);
  }
  const tags = line.normalize('NFC').match(/\S+/g) ?? [];
  const spaced = matchSpans(text, /\S+/g);
  const words = spaced.length === tags.length ? spaced : treebankWords(text, language);
  if (words.length !== tags.length) {
    throw new ForewordError(
      `${place} has ${tags.length} tags, but its text has ${words.length} words, or ${spaced.length} between spaces.`,
    );
  }
  const bare = withoutWords(tags, words, place);
  return { text, words: words.map((word, i) => ({ ...word, tag: bare[i]! })) };
}

/** A sentence of fewer words may be spelt like its tags. */
const TELLING_WORDS = 3;

/** Taggers write `word/TAG`, `word|TAG` or `word_TAG`. Taken whole, each word would become a tag of its own. */
function withoutWords(tags: string[], words: readonly Span[], place: string): string[] {
  const spellings = words.map(({ text }) => text.normalize('NFC'));
  if (!tags.every((tag, i) => tag.startsWith(spellings[i]!))) return tags;
  const rests = tags.map((tag, i) => tag.slice(spellings[i]!.length));
  if (rests.every((rest) => /^[/|_]./.test(rest))) return rests.map((rest) => rest.slice(1));
  if (rests.join('') === '' && spellings.filter((word) => /\p{Ll}/u.test(word)).length >= TELLING_WORDS) {
    throw new ForewordError(`${place} repeats its text, and has no tags. The file of tags comes last.`);
  }
  return tags;
}

function parseTaggerOutput(line: string, place: string) {
  try {
    return taggerOutput.parse(JSON.parse(line));
  } catch (cause) {
    throw new ForewordError(`${place} is not a tagger's result, with "text" and "tokens".`, { cause });
  }
}

/** Tags a text that differs in a few words. A word takes the tag of the nearest equal word, or of the one in its place. */
export function reworded(original: Labelled, text: string, language: string): Labelled {
  if (text === original.text) return original;
  const old = original.words;
  const words = treebankWords(text, language).map((word, i, { length }) => {
    const place = Math.floor(((i + 0.5) * old.length) / length);
    const [nearest = place] = old
      .flatMap((other, at) => (other.text === word.text ? at : []))
      .sort((a, b) => Math.abs(a - place) - Math.abs(b - place));
    return { ...word, tag: old[nearest]?.tag ?? '' };
  });
  return { text, words };
}

/** The tag of the first word that reaches past `offset`, or else of the last. */
export function tagAt({ words }: Labelled, offset: number): string {
  return (words.find(({ end }) => end > offset) ?? words.at(-1))?.tag ?? '';
}

/** The text's subwords, each with the tag of its word. */
export function tagSubwords(subwords: Subwords, labelled: Labelled): { tokens: number[]; tags: string[] } {
  const pieces = subwords.tokenise(labelled.text);
  const tokens = pieces.map(({ id }) => id);
  const tags = wordRanges(subwords, tokens).flatMap(([start, end]) =>
    new Array<string>(end - start).fill(tagAt(labelled, pieces[start]!.start)),
  );
  return { tokens, tags };
}

/** The reverse of `tagSubwords`. */
export function spellOut(subwords: Subwords, tokens: readonly number[], tags: readonly string[]): Labelled {
  let text = '';
  const words = wordRanges(subwords, tokens).map(([start, end]) => {
    const spelt = tokens
      .slice(start, end)
      .map((id) => subwords.surface(id))
      .join('');
    const word = spelt.trimStart();
    text += text === '' ? word : spelt;
    return { text: word, start: text.length - word.length, end: text.length, tag: tags[start] ?? '' };
  });
  return { text, words };
}

/** A tag for each subword, from a labelled text that starts as `spellOut` spells them. */
export function tagsAlong(subwords: Subwords, tokens: readonly number[], labelled: Labelled): string[] {
  const { words } = spellOut(subwords, tokens, []);
  return wordRanges(subwords, tokens).flatMap(([start, end], i) =>
    new Array<string>(end - start).fill(tagAt(labelled, words[i]!.start)),
  );
}
