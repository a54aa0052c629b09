// Messages in JSON, nested or flat: ICU's, i18next's, and those of FormatJS, Flutter and browser extensions.

import { UnreadableInputError } from '@foreword/text';
import { applySplices, type Splice } from '@foreword/text/xml';
import { findNodeAtLocation, type Node, type ParseError, parseTree, printParseErrorCode, visit } from 'jsonc-parser';
import { lineFinder, type Segment, segmentOf, type TextFormat, type Translations } from '../format.ts';
import { formsOf, stemFinder } from '../json/plural-keys.ts';
import { hasLetters, newText } from '../passages.ts';

const MAX_DEPTH = 200;
/** Where an object describes one message, these hold its text. */
const MESSAGE_KEYS = ['defaultMessage', 'message', 'string'];
const ABOUT_KEYS = [
  'description',
  'placeholders',
  'developer_comment',
  'context',
  'id',
  'file',
  'start',
  'end',
  'character_limit',
];

/** One message, or the forms of one plural. */
interface Unit {
  segments: Segment[];
  write(translations: Translations): Splice[];
}

const keyOf = (property: Node): string => property.children![0]!.value;
const contentOf = (property: Node) => property.children![1]!;
const rangeOf = ({ offset, length }: Node) => ({ start: offset, end: offset + length });

function parse(text: string, name: string): Node {
  const refusal = (offset: number, reason: string) =>
    new UnreadableInputError(`${name}, line ${lineFinder(text)(offset)}: ${reason}.`);
  let depth = 0;
  const enter = (offset: number) => {
    if (++depth > MAX_DEPTH) throw refusal(offset, `values lie more than ${MAX_DEPTH} deep`);
  };
  const leave = () => void depth--;
  visit(text, { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave });
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  if (root && !errors[0]) return root;
  const reason = printParseErrorCode(errors[0]!.error)
    .replace(/(?<=.)[A-Z]/g, ' $&')
    .toLowerCase();
  throw refusal(errors[0]!.offset, `not JSON: ${reason}`);
}

export const format: TextFormat = {
  read(text, { name, from = 'en', to }) {
    const root = parse(text, name);
    const isAscii = /\\u[\da-f]{4}/i.test(text) && !/[^\t-~]/.test(text);
    const quoted = (value: string) =>
      JSON.stringify(value).replace(
        isAscii ? /[^ -~]/g : /[\u2028\u2029]/g,
        (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
      );
    // In ICU, the apostrophe of `l'{name}` would start a quotation.
    const message = (target: string, source: string) =>
      quoted(/'[{<]/.test(source) ? target : target.replace(/(?<=\p{L})'(?=[{<])/gu, '’'));

    function single(node: Node, id: string, notes: string[]): Unit[] {
      if (!hasLetters(node.value)) return [];
      const segment = segmentOf(id, node.value, { notes });
      const write = ([translation]: Translations) => {
        const target = newText(segment, translation);
        return target === undefined ? [] : [{ ...rangeOf(node), text: message(target, segment.source) }];
      };
      return [{ segments: [segment], write }];
    }

    /** The new forms go where the first of the old ones was. */
    function plural(stem: string, members: readonly Node[], before: (property: Node) => Node, path: string): Unit {
      const sources = new Map(members.map((property) => [keyOf(property), contentOf(property).value as string]));
      const forms = formsOf(stem, sources, from, to!);
      const segments = forms.map(({ key, source, count }) => segmentOf(path + key, sources.get(source)!, { count }));
      const [first, ...others] = members as [Node, ...Node[]];
      const colon = text.slice(rangeOf(first.children![0]!).end, contentOf(first).offset);
      const space = /(?:\r?\n)?[ \t]*$/.exec(text.slice(Math.max(0, others[0]!.offset - 400), others[0]!.offset))![0];
      function write(translations: Translations): Splice[] {
        if (!translations.some((translation) => translation?.target)) return [];
        const values = segments.map(({ source }, i) => message(translations[i]?.target || source, source));
        const own = new Map(members.map((property) => [keyOf(property), contentOf(property)]));
        if (forms.length === own.size && forms.every(({ key }) => own.has(key))) {
          return forms.flatMap(({ key }, i) =>
            values[i] === quoted(sources.get(key)!) ? [] : { ...rangeOf(own.get(key)!), text: values[i]! },
          );
        }
        return [
          { ...rangeOf(first), text: forms.map(({ key }, i) => quoted(key) + colon + values[i]).join(`,${space}`) },
          ...others.map((property) => ({ start: rangeOf(before(property)).end, end: rangeOf(property).end, text: '' })),
        ];
      }
      return { segments, write };
    }

    function unitsOf(node: Node, id: string, notes: string[] = []): Unit[] {
      if (node.type === 'string') return single(node, id, notes);
      const path = id && `${id}.`;
      const children = node.children ?? [];
      if (node.type !== 'object') return children.flatMap((child, i) => unitsOf(child, path + i));
      const values = new Map(children.map((property) => [keyOf(property), contentOf(property)]));
      const own = MESSAGE_KEYS.find((key) => values.get(key)?.type === 'string');
      if (own && isDescribed(node, own)) return single(values.get(own)!, id, notesOf(node));

      const texts = new Map<string, string | undefined>(
        Array.from(values, ([key, { type, value }]) => [key, type === 'string' ? value : undefined]),
      );
      const stems = to === undefined ? [] : children.map(keyOf).map(stemFinder(texts, from));
      const groups = new Map<string | undefined, Node[]>();
      for (const [i, stem] of stems.entries()) groups.get(stem)?.push(children[i]!) ?? groups.set(stem, [children[i]!]);
      const previous = new Map(children.map((property, i) => [property, children[i - 1]!]));
      return children.flatMap((property, i) => {
        const [key, stem] = [keyOf(property), stems[i]];
        const members = groups.get(stem)!;
        if (stem !== undefined)
          return members[0] === property ? plural(stem, members, (member) => previous.get(member)!, path) : [];
        // Flutter describes `key` under `@key`.
        return /^@|^\$schema$/.test(key)
          ? []
          : unitsOf(contentOf(property), path + key, notesOf(values.get(`@${key}`)));
      });
    }

    /** In an i18next file, `message` and `description` may be two messages, so all of the object's neighbours must agree. */
    const agreed = new Map<Node | undefined, boolean>();
    function isDescribed(node: Node, key: string): boolean {
      if (key === 'defaultMessage') return true;
      const parent = node.parent?.type === 'property' ? node.parent.parent : node.parent;
      const fits = (own: Node) =>
        own.type === 'object' &&
        own.children!.some((property) => keyOf(property) === key) &&
        own.children!.every((property) => [key, ...ABOUT_KEYS].includes(keyOf(property)));
      if (!agreed.has(parent))
        agreed.set(
          parent,
          parent === root &&
            root.children!.every((child) => fits(child.type === 'property' ? contentOf(child) : child)),
        );
      return agreed.get(parent)!;
    }

    const units = unitsOf(root, '');
    const locale = findNodeAtLocation(root, ['@@locale']);
    return {
      segments: units.flatMap(({ segments }) => segments),
      sourceLanguage: locale?.type === 'string' ? locale.value : undefined,
      write(translations) {
        let next = 0;
        const splices = units.flatMap(({ segments, write }) => {
          next += segments.length;
          return write(translations.slice(next - segments.length, next));
        });
        if (locale && to && splices.length > 0)
          splices.push({ ...rangeOf(locale), text: quoted(to.replaceAll('-', '_')) });
        return applySplices(text, splices);
      },
    };
  },
};

function notesOf(about: Node | undefined): string[] {
  return ['description', 'developer_comment', 'context'].flatMap((key) => {
    const note = about && findNodeAtLocation(about, [key]);
    return note?.type === 'string' ? [note.value] : [];
  });
}
