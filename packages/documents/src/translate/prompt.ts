// What a translator is given for a segment, and how its answers become a target that the file can hold.

import { InputError, refuseLongInput } from '@foreword/core';
import { ICU_SELECTOR, type InlineTag, splitAtTags, tagFault, tagKind } from '@foreword/text';
import type { Segment } from '../format.ts';
import { hasLetters } from '../passages.ts';
import { DIRECTIVE } from '../printf.ts';
import { stretchesOf } from '../wrapping.ts';
import { withoutAccessKey } from './access-keys.ts';
import { withoutOrdinalTags } from './ordinals.ts';
import { COUNT, type Hidden, withStandIns } from './stand-ins.ts';

export interface Warning {
  kind: string;
  message: string;
}

export interface Prompt {
  /** Each is one line. There are none if the segment has nothing to translate. */
  texts: string[];
  /** `undefined` if the answers have lost the frame of a plural. */
  finish(
    answers: readonly string[],
    warnings?: readonly Warning[],
  ): { target: string; warnings: Warning[] } | undefined;
}

/** Between the columns of a help text, or the forms of a Vue plural. */
const GAP = / *\t\s*|(?<![\s.!?:]) {2,}|(?<=[.!?:]) {3,}| \| /;
/** Such as `git notes add [<options>]`, where an option has its stand-in by now. */
const SYNOPSIS = /^[a-z][\w-]*(?: [a-z][\w-]*){0,2} +\[+(?:<|\{name\d)/;
const MOST_CODES = 2000;
const STAND_IN = /\{\w+\}/g;

/** The layer translates an exact branch of an ICU plural with that very number, so the words agree with it. */
const asForm = (text: string, count: number) =>
  `{n, plural, =${count} {${text.replaceAll("'", "''").replaceAll('#', "'#'")}} other {}}`;
function fromForm(answer: string): string | undefined {
  const branch = /^\{n, plural, =\d+ \{(.*?)\}(?: \w+ \{\})+\}$/is.exec(answer)?.[1];
  return branch?.replace(/''|'([{}#]+)'/g, (_, quoted?: string) => quoted ?? "'");
}

/** The lines, columns and broken stretches of a text, with what lies between them. */
function layoutOf(text: string, tags: readonly InlineTag[], hidden: readonly Hidden[]) {
  const walls = hidden.filter(({ isWall }) => isWall).map(({ standIn }) => standIn.replace(/[{}]/g, '\\$&'));
  const breaks = tags.filter((tag) => tag.breaks).map(({ marker }) => marker);
  const links = tags.filter((tag) => tag.required && tagKind(tag) === 'closes').map(({ marker }) => marker);
  const outside = links.reduce(
    (own, closer) => own.replace(new RegExp(`${closer.replace('/', '')}.*?${closer}`, 's'), ''),
    text,
  );
  const gaps = [
    GAP.source,
    walls.length > 0 && ` ?(?:${walls.join('|')}) ?`,
    // A line break before a small letter is inside a sentence.
    breaks.length > 0 && ` ?(?:${breaks.join('|')})(?! ?\\p{Ll}) ?`,
    // A row of links is no sentence.
    links.length > 1 && !hasLetters(outside) && `(?<=${links.join('|')})[^<]+`,
  ];
  const gap = new RegExp(`(${gaps.filter(Boolean).join('|')})`, 'u');
  const isMessage = ICU_SELECTOR.test(text);
  const start = text.length - text.trimStart().length;
  const whole = { start, end: text.trimEnd().length, text: text.trim(), rewrap: (own: string) => own };
  return (isMessage ? [whole] : stretchesOf(text)).map((stretch) => ({
    ...stretch,
    pieces: isMessage ? [stretch.text] : stretch.text.split(gap),
  }));
}

/** Throws an `InputError` for a segment that is past a limit. */
export function promptOf(whole: Segment): Prompt {
  refuseLongInput(whole.source);
  const { segment, restore: withOrdinalTags } = withoutOrdinalTags(whole);
  const { source, tags, count } = segment;
  const { text: shown, hidden } = withStandIns(segment);
  if (whole.tags.length + hidden.length > MOST_CODES)
    throw new InputError(`It has more than ${MOST_CODES} tags and placeholders.`);
  const key = withoutAccessKey(shown);
  // Java's and ICU's way to write one apostrophe.
  const doubles = !ICU_SELECTOR.test(source) && /\p{L}''\p{L}/u.test(source);
  const text = doubles ? key.text.replaceAll("''", "'") : key.text;
  const stretches = layoutOf(text, tags, hidden);
  const isAsked = (piece: string, i: number) =>
    i % 2 === 0 && !SYNOPSIS.test(piece) && hasLetters(piece.replace(STAND_IN, ''));
  const isForm = (piece: string) =>
    count !== undefined &&
    piece.includes(COUNT) &&
    !ICU_SELECTOR.test(piece) &&
    !/[{}]/.test(piece.replace(STAND_IN, ''));
  const asked = stretches.flatMap(({ pieces }) => pieces.filter(isAsked));
  const texts = asked.map((piece) => (isForm(piece) ? asForm(piece, count!) : piece));

  function finish(answers: readonly string[], given: readonly Warning[] = []) {
    const own = answers.map((answer, i) => (isForm(asked[i]!) ? fromForm(answer) : answer)?.trim());
    if (own.includes(undefined)) return undefined;
    const byStandIn = new Map(hidden.toReversed().map((piece) => [piece.standIn.toLowerCase(), piece]));
    const revealed = (message: string) =>
      message.replace(STAND_IN, (found) => byStandIn.get(found.toLowerCase())?.shown ?? found);
    const warnings = given.map(({ kind, message }) => ({ kind, message: revealed(message) }));
    if (own.every((answer, i) => answer === asked[i]))
      return { target: withSoundTags(whole.source, whole, warnings), warnings };

    const next = own.values();
    let [joined, from] = ['', 0];
    for (const { start, end, pieces, rewrap } of stretches) {
      joined +=
        text.slice(from, start) +
        rewrap(pieces.map((piece, i) => (isAsked(piece, i) ? next.next().value : piece)).join(''));
      from = end;
    }
    joined = key.restore(joined + text.slice(from));
    // biome-ignore lint/suspicious/noControlCharactersInRegex: XML cannot hold those that a model makes up.
    joined = joined.replace(/[\0-\x08\v\f\x0e-\x1f]/g, (control) => (source.includes(control) ? control : ''));
    const restored = withOriginals(doubles ? joined.replaceAll("'", "''") : joined, text, hidden, segment, warnings);
    const target = withSoundTags(restored, segment, warnings);
    const length = [
      ...splitAtTags(target, tags)
        .filter((part) => typeof part === 'string')
        .join(''),
    ].length;
    if (length > (segment.maxLength ?? length))
      warnings.push({ kind: 'length', message: `It has ${length} characters, and may have ${segment.maxLength}` });
    return { target: withOrdinalTags(target), warnings };
  }
  return { texts, finish };
}

/** Puts back what was hidden: each thing once, and directives in an order that their program can use. */
function withOriginals(
  answer: string,
  asked: string,
  hidden: readonly Hidden[],
  segment: Segment,
  warnings: Warning[],
): string {
  const { source, printf } = segment;
  const find = (standIn: string) => hidden.find((piece) => piece.standIn.toLowerCase() === standIn.toLowerCase());
  // A percent sign that the model wrote would be read as a directive.
  const sound = printf
    ? answer.replace(new RegExp(`${DIRECTIVE.source}|%`, 'g'), (found) =>
        found.length > 1 && asked.includes(found) ? found : `%${found}`,
      )
    : answer;
  if (ICU_SELECTOR.test(source)) {
    // Only ICU's own placeholders need an apostrophe before them doubled.
    const restored = sound.replace(STAND_IN, (found) =>
      found === find(found)?.standIn ? find(found)!.original : found,
    );
    return restored.replace(/''(?=<\/?\d)/g, '’');
  }
  const lost = hidden.filter(({ standIn }) => !sound.toLowerCase().includes(standIn));
  for (const { shown } of lost) warnings.push({ kind: 'placeholder', message: `No place was found for ${shown}` });
  const end = sound.trimEnd().length;
  const whole = sound.slice(0, end) + lost.map(({ standIn }) => ` ${standIn}`).join('') + sound.slice(end);

  const ordered = hidden.filter(({ isOrdered }) => isOrdered);
  const order = [...new Set((whole.match(STAND_IN) ?? []).map(find))].filter((piece) => piece?.isOrdered);
  const isMoved = order.some((piece, i) => piece !== ordered[i]);
  const numbers = isMoved ? numbered(ordered, segment) : undefined;
  if (isMoved && !numbers) {
    warnings.push({
      kind: 'placeholder',
      message: `${ordered.map(({ shown }) => shown).join(', ')} must stay in this order, which the wording does not fit`,
    });
  }
  const used = new Set<Hidden>();
  return whole.replace(STAND_IN, (found) => {
    const piece = find(found);
    if (!piece || used.has(piece)) return piece ? '' : found;
    used.add(piece);
    if (!piece.isOrdered) return piece.original;
    return numbers ? numbers[ordered.indexOf(piece)]! : ordered[order.indexOf(piece)]!.original;
  });
}

/** Each directive with its argument's number, if the format has those, and no width is an argument too. */
function numbered(ordered: readonly Hidden[], { source, printf, braces }: Segment): string[] | undefined {
  const directives = ordered.map(({ original }) => original);
  const areAll = (sign: string) => directives.every((own) => own.startsWith(sign) && !own.includes('*'));
  if (printf === 'numbered' && areAll('%')) return directives.map((own, i) => `%${i + 1}$${own.slice(1)}`);
  if (braces && areAll('{') && !/\{[^{}]+\{/.test(source)) return directives.map((own, i) => `{${i}${own.slice(1)}`);
  return undefined;
}

/** A break has the space around it that it had. One that parted two words still does, at about the same place. */
function withBreak(target: string, source: string, marker: string): string {
  const spaced = new RegExp(` ?${marker} ?`);
  const isInner = (text: string) => text.split(marker).every(hasLetters);
  const own = spaced.exec(source);
  if (!own || !isInner(source) || isInner(target)) return target.replace(spaced, own?.[0] ?? marker);
  const text = target.replace(spaced, '');
  const distance = ({ index }: { index: number }) => Math.abs(index / text.length - own.index / source.length);
  const [space] = [...text.matchAll(/ /g)].sort((a, b) => distance(a) - distance(b));
  return space ? text.slice(0, space.index) + own[0] + text.slice(space.index + 1) : target;
}

/** If the tags cannot be written as they are, they get the source's order, in their own places or around the text. */
function withSoundTags(answer: string, { source, tags }: Segment, warnings: Warning[]): string {
  const breaks = tags.filter((tag) => tag.breaks).map(({ marker }) => marker);
  // A draft that is replaced may have had a tag of its own that the file needs.
  const extra = tags.filter(({ marker, required }) => required && !source.includes(marker)).map(({ marker }) => marker);
  const target = breaks.reduce((own, marker) => withBreak(own, source, marker), answer) + extra.join('');
  const isTag = (part: string | InlineTag) => typeof part !== 'string';
  const [own, parts] = [splitAtTags(source, tags), splitAtTags(target, tags)];
  const wanted = splitAtTags(source + extra.join(''), tags).filter(isTag);
  const lost = ICU_SELECTOR.test(source) ? undefined : wanted.find((tag) => !parts.includes(tag));
  const fault = tagFault(target, tags) ?? (lost && `${lost.marker} is missing`);
  if (!fault) return target;
  warnings.push({ kind: 'tag', message: `The tags were put in the source's order, since ${fault}` });
  const queue = wanted.map(({ marker }) => marker);
  if (parts.filter(isTag).length === queue.length)
    return parts.map((part) => (isTag(part) ? queue.shift() : part)).join('');
  const leading = queue.splice(
    0,
    Math.max(
      0,
      own.findIndex((part) => !isTag(part) || tagKind(part) === 'closes'),
    ),
  );
  return [...leading, ...parts.filter((part) => !isTag(part)), ...queue].join('');
}
