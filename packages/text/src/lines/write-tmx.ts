// Writes a TMX 1.4 translation memory.

import { type InlineTag, splitAtTags, tagFault, tagKind, withoutTags } from '../xliff/tags.ts';
import { escapeText, NOT_XML, openingTag } from '../xml.ts';

export interface TmxUnit {
  source: string;
  target: string;
  /** The tags whose markers the texts hold. */
  tags?: readonly InlineTag[];
}

const HEADER = {
  creationtool: 'Foreword',
  creationtoolversion: '1',
  segtype: 'sentence',
  'o-tmf': 'Foreword',
  adminlang: 'en',
  datatype: 'unknown',
};

/** Characters that XML forbids become U+FFFD. A text whose tags do not pair up is written without them. */
export function writeTmx(units: Iterable<TmxUnit>, languages: readonly [source: string, target: string]): string {
  const body = Array.from(units, ({ source, target, tags = [] }) => {
    const variants = [source, target].map(
      (text, side) =>
        `      ${openingTag('tuv', { 'xml:lang': languages[side] })}<seg>${toSeg(text, tags)}</seg></tuv>\n`,
    );
    return `    <tu>\n${variants.join('')}    </tu>\n`;
  });
  const header = openingTag('header', { ...HEADER, srclang: languages[0] }, '/>');
  const root = `<tmx version="1.4">\n  ${header}\n  <body>\n${body.join('')}  </body>\n</tmx>\n`;
  return `<?xml version="1.0" encoding="UTF-8"?>\n${root}`.replace(NOT_XML, '\ufffd');
}

function toSeg(text: string, tags: readonly InlineTag[]): string {
  const bare = tags.map(({ marker, xml, nests }) => ({ marker, xml, nests }));
  if (tagFault(text, bare)) return escapeText(withoutTags(text, tags));
  return splitAtTags(text, tags)
    .map((part) => {
      if (typeof part === 'string') return escapeText(part);
      const number = part.marker.replace(/\D/g, '');
      const code = escapeText(part.xml);
      if (tagKind(part) === 'opens') return `<bpt i="${number}" x="${number}">${code}</bpt>`;
      return tagKind(part) === 'closes' ? `<ept i="${number}">${code}</ept>` : `<ph x="${number}">${code}</ph>`;
    })
    .join('');
}
