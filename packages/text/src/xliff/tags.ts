// Inline tags as short markers in a segment's text: `<1>bold</1>` and `<2/>`. Translators carry these over unchanged.

export interface InlineTag {
  marker: string;
  /** What the marker stands for in the file. */
  xml: string;
  /** It is the start or end tag of one XML element, so its pair cannot overlap another such pair. */
  nests: boolean;
}

/** Whatever looks like a marker. It is one only if the segment has such a tag. */
export const MARKER = /(<\/?\d+\/?>)/g;

/** The text's stretches and tags, in order. */
export function splitAtTags(text: string, tags: readonly InlineTag[]): (string | InlineTag)[] {
  if (tags.length === 0) return text === '' ? [] : [text];
  const byMarker = new Map(tags.map((tag) => [tag.marker, tag]));
  return text.split(MARKER).flatMap((part) => (part === '' ? [] : (byMarker.get(part) ?? part)));
}

export function withoutTags(text: string, tags: readonly InlineTag[]): string {
  return splitAtTags(text, tags)
    .filter((part) => typeof part === 'string')
    .join('');
}

export function tagKind({ marker }: InlineTag): 'opens' | 'closes' | 'alone' {
  if (marker.startsWith('</')) return 'closes';
  return marker.endsWith('/>') ? 'alone' : 'opens';
}

/** Why the text cannot be written to a file, if it cannot. A tag or a whole pair that is left out is no fault. */
export function tagFault(text: string, tags: readonly InlineTag[]): string | undefined {
  const used = new Set<InlineTag>();
  const open: InlineTag[] = [];
  for (const tag of splitAtTags(text, tags)) {
    if (typeof tag === 'string') continue;
    if (used.has(tag)) return `${tag.marker} is there twice`;
    used.add(tag);
    if (tagKind(tag) === 'opens') open.push(tag);
    if (tagKind(tag) !== 'closes') continue;
    const opener = tag.marker.replace('/', '');
    const index = open.findIndex(({ marker }) => marker === opener);
    if (index < 0) return `${tag.marker} needs ${opener} before it`;
    const inner = open.slice(index + 1).find(({ nests }) => nests);
    if (tag.nests && inner) return `${inner.marker} must close before ${tag.marker}`;
    open.splice(index, 1);
  }
  return open[0] && `${open[0].marker} is not closed`;
}
