// Word's .docx: the body with its tables and text boxes, headers, footers, notes, comments and pictures' descriptions.

import { baseLanguage, UnreadableInputError } from '@foreword/text';
import {
  childElements,
  declaringUtf8,
  descendants,
  openingTag,
  parseXml,
  withAttributes,
  type XmlElement,
} from '@foreword/text/xml';
import { openArchive } from '../docx/archive.ts';
import { type Part, paragraphPassage } from '../docx/paragraph.ts';
import { decodeDocument } from '../encoding.ts';
import { type Contents, type Reading, segmentOf } from '../format.ts';
import { hasLetters, inPlace, type Passage } from '../passages.ts';

const WORDED_PART = /wordprocessingml\.(document\.main|header|footer|footnotes|endnotes|comments)\+xml$/;
/** The transitional one and the strict one. */
const NAMESPACE = /\/wordprocessingml\/(?:2006\/)?main$/;
/** The properties that the schema puts after `lang`. */
const AFTER_LANGUAGE = new Set(['eastAsianLayout', 'specVanish', 'oMath', 'rPrChange']);

/** Without its language, Word's spelling checker would underline all of a translation. */
function partOf(xml: string, root: XmlElement, to: string | undefined): Part {
  const declared = Object.keys(root.attributes).find(
    (key) => key.startsWith('xmlns') && NAMESPACE.test(root.attributes[key]!),
  );
  const prefix = declared === 'xmlns' ? '' : `${declared?.slice('xmlns:'.length) ?? 'w'}:`;
  const base = baseLanguage(to ?? '');
  const script = /^(?:ja|ko|zh)$/.test(base) ? 'eastAsia' : /^(?:ar|fa|he|ur|hi|th)$/.test(base) ? 'bidi' : 'val';
  const language = to && prefix ? openingTag(`${prefix}lang`, { [prefix + script]: to }, '/>') : '';
  const isLate = ({ name, localName }: XmlElement) => AFTER_LANGUAGE.has(localName) || !name.startsWith(prefix);
  const xmlOf = (elements: XmlElement[]) => elements.map(({ start, end }) => xml.slice(start, end)).join('');
  return {
    xml,
    prefix,
    translatedProperties(format) {
      const kept = language ? format.filter(({ localName }) => localName !== 'lang') : format;
      return xmlOf(kept.filter((own) => !isLate(own))) + language + xmlOf(kept.filter(isLate));
    },
  };
}

function passagesOf(root: XmlElement, part: Part, place: string): Passage[] {
  const passages: Passage[] = [];
  let count = 0;
  function visit(element: XmlElement): void {
    const { name, localName, attributes, start, contentStart: end } = element;
    if (name === `${part.prefix}del` || name === `${part.prefix}moveFrom`) return;
    if (name === `${part.prefix}p`)
      passages.push(...[paragraphPassage(element, part, `${place}paragraph ${++count}`)].flat());
    if (localName === 'docPr' && hasLetters(attributes.descr ?? '')) {
      const segment = segmentOf(`${place}paragraph ${count}, picture`, attributes.descr!);
      passages.push({ start, end, segment, write: (descr) => withAttributes(part.xml.slice(start, end), { descr }) });
    }
    childElements(element).forEach(visit);
  }
  visit(root);
  return passages;
}

export async function readDocx(
  bytes: Uint8Array,
  { name, to }: Reading,
  maxBytes: number,
): Promise<Contents<Promise<Uint8Array>>> {
  const archive = await openArchive(bytes, name, maxBytes);
  async function open(path: string) {
    const packed = await archive.unpack(path);
    const decoded = packed && (await decodeDocument(packed, `${name}: ${path}`, undefined, declaringUtf8));
    return decoded && { ...decoded, path, root: parseXml(decoded.text, `${name}: ${path}`) };
  }
  const types = await open('[Content_Types].xml');
  const listed = descendants(types?.root, 'Override').flatMap(({ attributes: { PartName = '', ContentType = '' } }) => {
    const kind = WORDED_PART.exec(ContentType)?.[1];
    return kind ? { path: PartName.replace(/^\//, ''), isBody: kind === 'document.main' } : [];
  });
  // Some writers give the body's type to all XML by default.
  const body = listed.find(({ isBody }) => isBody)?.path ?? 'word/document.xml';
  const parts: (Contents<string> & NonNullable<typeof types>)[] = [];
  for (const path of new Set([body, ...listed.map((own) => own.path)])) {
    const own = await open(path);
    if (!own && path === body) throw new UnreadableInputError(`${name} is not a Word document: it has no ${path}.`);
    const place = path === body ? '' : `${path.replace(/^.*\/|\.xml$/g, '')}, `;
    if (own) parts.push({ ...own, ...inPlace(own.text, passagesOf(own.root, partOf(own.text, own.root, to), place)) });
  }
  return {
    segments: parts.flatMap(({ segments }) => segments),
    async write(translations) {
      const replaced = new Map<string, Uint8Array>();
      let next = 0;
      for (const { path, text, segments, write, encode } of parts) {
        const written = write(translations.slice(next, next + segments.length));
        next += segments.length;
        if (written !== text) replaced.set(path, encode(written));
      }
      return replaced.size > 0 ? archive.write(replaced) : bytes;
    },
  };
}
