// Finds what there is to translate in XLIFF 1.x and 2.x, and knows where each version keeps a translation.

import {
  applySplices,
  childElements,
  openingTag,
  type Splice,
  setAttributes,
  setContent,
  textOf,
  type XmlElement,
} from './xml.ts';

/** The elements whose content is one segment and its translation. */
export interface Slot {
  source: XmlElement;
  target: XmlElement | undefined;
}

/** Slots that share one `<target>` and one state. */
export interface Unit {
  id: string;
  notes: string[];
  confirmed: boolean;
  slots: Slot[];
  /** `contents` has XML for each slot that has changed. */
  write(contents: readonly (string | undefined)[], confirmed: boolean): Splice[];
}

const CONTAINERS = new Set(['file', 'body', 'group', 'bin-unit']);
const CONFIRMED_STATES = new Set(['translated', 'reviewed', 'final', 'signed-off']);

/** Leaves out what is marked `translate="no"`, on itself or by inheritance. */
export function findUnits(xml: string, parent: XmlElement, translate = true): Unit[] {
  return childElements(parent).flatMap((element) => {
    const wanted = element.attributes.translate ? element.attributes.translate !== 'no' : translate;
    if (CONTAINERS.has(element.localName)) return findUnits(xml, element, wanted);
    if (wanted && element.localName === 'trans-unit') return transUnit(xml, element);
    if (wanted && element.localName === 'unit') return segmentsOfUnit(xml, element);
    return [];
  });
}

function segmentsOfUnit(xml: string, unit: XmlElement): Unit[] {
  const notes = childElements(unit, 'notes').flatMap(notesOf);
  return childElements(unit, 'segment').flatMap((segment): Unit | [] => {
    const [source] = childElements(segment, 'source');
    const [target] = childElements(segment, 'target');
    if (!source) return [];
    return {
      id: unit.attributes.id ?? '',
      notes,
      confirmed: CONFIRMED_STATES.has(segment.attributes.state ?? ''),
      slots: [{ source, target }],
      write: ([content = ''], confirmed) => [
        ...setAttributes(segment, { state: confirmed ? 'translated' : 'initial', subState: undefined }),
        target ? setContent(target, content) : addTarget(xml, source, content),
      ],
    };
  });
}

function transUnit(xml: string, unit: XmlElement): Unit | [] {
  const [source] = childElements(unit, 'source');
  const [segmented] = childElements(unit, 'seg-source');
  const [target] = childElements(unit, 'target');
  if (!source) return [];
  const sourceMarks = segmentMarks(segmented);
  const targetMarks = segmentMarks(target);
  // A translation that ignores the segments can only be edited whole.
  const isWhole = sourceMarks.length === 0 || (target && targetMarks.length === 0 && textOf(target).trim() !== '');
  const slots: Slot[] = isWhole
    ? [{ source, target }]
    : sourceMarks.map((mark) => ({
        source: mark,
        target: targetMarks.find(({ attributes }) => attributes.mid === mark.attributes.mid),
      }));
  const inner = (element?: XmlElement) => (element ? xml.slice(element.contentStart, element.contentEnd) : '');

  function targetContent(contents: readonly (string | undefined)[]): string {
    if (isWhole) return contents[0]!;
    // What lies between segments comes from the target if that has them all, and else from the source.
    const hasAll =
      slots.every((slot) => slot.target) && new Set(slots.map((slot) => slot.target)).size === slots.length;
    const frame = hasAll ? target! : segmented!;
    const splices = slots.flatMap((slot, i) => {
      if (!hasAll) return setContent(slot.source, contents[i] ?? inner(slot.target));
      return contents[i] === undefined ? [] : setContent(slot.target!, contents[i]);
    });
    return applySplices(xml, splices, frame.contentStart, frame.contentEnd);
  }

  const isApproved = unit.attributes.approved === 'yes';
  return {
    id: unit.attributes.resname ?? unit.attributes.id ?? '',
    notes: notesOf(unit),
    confirmed: isApproved || CONFIRMED_STATES.has(target?.attributes.state ?? ''),
    slots,
    write(contents, confirmed) {
      const content = targetContent(contents);
      const unconfirmed = content === '' ? 'needs-translation' : 'needs-review-translation';
      const state = { state: confirmed ? 'translated' : unconfirmed, 'state-qualifier': undefined };
      return [
        ...(isApproved ? setAttributes(unit, { approved: 'no' }) : []),
        target ? setContent(target, content, state) : addTarget(xml, segmented ?? source, content, state),
      ];
    },
  };
}

function notesOf(element: XmlElement): string[] {
  return childElements(element, 'note').map((note) => textOf(note).trim());
}

function segmentMarks(element: XmlElement | undefined): XmlElement[] {
  return (element ? childElements(element) : []).flatMap((child) =>
    child.localName === 'mrk' && child.attributes.mtype === 'seg' ? child : segmentMarks(child),
  );
}

/** Puts a `<target>` after `source`, with the same indentation, prefix and treatment of space. */
function addTarget(xml: string, source: XmlElement, content: string, own: XmlElement['attributes'] = {}): Splice {
  const name = source.name.replace(/[^:]*$/, 'target');
  const inherited = Object.entries(source.attributes).filter(([key]) => /^(xml:space$|xmlns)/.test(key));
  const indentation = /(\r?\n[ \t]*)?$/.exec(xml.slice(Math.max(0, source.start - 200), source.start))![0];
  const tag = openingTag(name, { ...Object.fromEntries(inherited), ...own });
  return { start: source.end, end: source.end, text: `${indentation}${tag}${content}</${name}>` };
}
