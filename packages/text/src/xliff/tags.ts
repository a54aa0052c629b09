// Inline tags as short markers in a segment's text: `<1>bold</1>` and `<2/>`. Translators carry these over unchanged.

export interface InlineTag {
  marker: string;
  /** What the marker stands for in the file. */
  xml: string;
  /** It is the start or end tag of one XML element, so its pair cannot overlap another such pair. */
  nests: boolean;
  /** It stands for words, as a variable or a protected name does, and these are what a reader is shown. */
  text?: string;
  /** It stands for a line break or a tab. */
  breaks?: boolean;
  /** A translation cannot be written without it. */
  required?: boolean;
  /** It may be there more than once, since each branch of a plural may need it. */
  repeats?: boolean;
  /** The marker that must come before it, with no other tag between them. */
  follows?: string;
}

/** A tag that has no number yet. */
export interface Code extends Omit<InlineTag, 'marker'> {
  /** The same for both halves of a pair, and for a source's code and its copy in the target. */
  identity: string;
  role: 'opens' | 'closes' | 'alone';
}

/** Whatever looks like a marker. It is one only if the segment has such a tag. */
export const MARKER = /(<\/?\d+\/?>)/g;

/** The start of an ICU message's plural or select. */
export const ICU_SELECTOR = /\{\s*[\p{L}\p{N}_.]+\s*,\s*(?:plural|select|selectordinal)\s*,/u;

/** A translation that the format cannot hold. */
export class UnwritableSegmentError extends Error {
  override name = 'UnwritableSegmentError';
  readonly index: number;

  constructor(index: number, reason: string) {
    super(`Segment ${index + 1} cannot be written: ${reason}.`);
    this.index = index;
  }
}

/** The text's stretches and tags, in order. */
export function splitAtTags(text: string, tags: readonly InlineTag[]): (string | InlineTag)[] {
  if (tags.length === 0) return text === '' ? [] : [text];
  const byMarker = new Map(tags.map((tag) => [tag.marker, tag]));
  return text.split(MARKER).flatMap((part) => (part === '' ? [] : (byMarker.get(part) ?? part)));
}

/** A tag that stands for words leaves them, and one that parts two words leaves a space. */
export function withoutTags(text: string, tags: readonly InlineTag[]): string {
  const parts = splitAtTags(text, tags);
  const endsWord = (i: number) =>
    typeof parts[i - 1] === 'string' && /[\p{LC}\p{N}.,;:!?]$/u.test(`${parts[i - 1]}`.slice(-2));
  const isBetweenWords = (i: number) =>
    endsWord(i) && typeof parts[i + 1] === 'string' && /^\p{LC}/u.test(`${parts[i + 1]}`);
  return parts
    .map((part, i) => (typeof part === 'string' ? part : (part.text ?? (part.breaks && isBetweenWords(i) ? ' ' : ''))))
    .join('');
}

export function tagKind({ marker }: InlineTag): 'opens' | 'closes' | 'alone' {
  if (marker.startsWith('</')) return 'closes';
  return marker.endsWith('/>') ? 'alone' : 'opens';
}

/** Why the text cannot be written to a file, if it cannot. Only a required tag may not be left out. */
export function tagFault(text: string, tags: readonly InlineTag[]): string | undefined {
  const used = new Set<InlineTag>();
  const open: InlineTag[] = [];
  let last: InlineTag | undefined;
  for (const tag of splitAtTags(text, tags)) {
    if (typeof tag === 'string') continue;
    if (used.has(tag) && !tag.repeats) return `${tag.marker} is there twice`;
    if (tag.follows && last?.marker !== tag.follows) return `${tag.marker} must be the next tag after ${tag.follows}`;
    used.add(tag);
    last = tag;
    if (tagKind(tag) === 'opens') open.push(tag);
    if (tagKind(tag) !== 'closes') continue;
    const opener = tag.marker.replace('/', '');
    const index = open.findIndex(({ marker }) => marker === opener);
    if (index < 0) return `${tag.marker} needs ${opener} before it`;
    const inner = open.slice(index + 1).find(({ nests }) => nests);
    if (tag.nests && inner) return `${inner.marker} must close before ${tag.marker}`;
    open.splice(index, 1);
  }
  if (open[0]) return `${open[0].marker} is not closed`;
  const missing = tags.find((tag) => tag.required && !used.has(tag));
  return missing && `${missing.marker} cannot be left out`;
}

/** A code whose partner is in another segment stands alone here. */
function unpairHalves<Own extends Code>(parts: readonly (string | Own)[]): (string | Own)[] {
  const opened = new Set<string>();
  const paired = new Set<string>();
  for (const part of parts) {
    if (typeof part === 'string') continue;
    if (part.role === 'opens') opened.add(part.identity);
    if (part.role === 'closes' && opened.has(part.identity)) paired.add(part.identity);
  }
  return parts.map((part) =>
    typeof part === 'string' || part.role === 'alone' || paired.has(part.identity)
      ? part
      : { ...part, role: 'alone', identity: `${part.identity} ${part.role}`, isHalf: true },
  );
}

/**
 * Numbers the codes of a source, and then any more of its target, in order. `codes` has them by marker, and there a
 * later text's form of a code takes the place of an earlier one's.
 */
export function withMarkers<Own extends Code>(...sides: (readonly (string | Own)[])[]) {
  const codes = new Map<string, Own & { isHalf?: boolean }>();
  // A text that itself spells `<1>` keeps that number to itself.
  const spelt = sides.flatMap(
    (parts) =>
      parts
        .filter((part) => typeof part === 'string')
        .join('')
        .match(MARKER) ?? [],
  );
  const taken = new Set(spelt.map((marker) => Number(marker.replace(/\D/g, ''))));
  const numbers = new Map<string, number>();
  let last = 0;

  function toMarker(code: Own): string {
    const { identity, role } = code;
    if (!numbers.has(identity)) {
      do last++;
      while (taken.has(last));
      numbers.set(identity, last);
    }
    const marker = `<${role === 'closes' ? '/' : ''}${numbers.get(identity)}${role === 'alone' ? '/' : ''}>`;
    codes.set(marker, code);
    return marker;
  }
  const texts = sides.map((parts) =>
    unpairHalves(parts)
      .map((part) => (typeof part === 'string' ? part : toMarker(part)))
      .join(''),
  );
  return { texts, codes };
}

export function tagOf(marker: string, { xml, nests, text, breaks, required, repeats, follows }: Code): InlineTag {
  const tag: InlineTag = { marker, xml, nests };
  if (text !== undefined) tag.text = text;
  if (breaks) tag.breaks = true;
  if (required) tag.required = true;
  if (repeats) tag.repeats = true;
  if (follows) tag.follows = follows;
  return tag;
}
