// A `trans-unit` of XLIFF 1.x. Its segments share one `<target>` and one state, unless a vendor keeps one for each.

import {
  applySplices,
  childElement,
  childElements,
  innerXml,
  setAttributes,
  setContent,
  textOf,
  type XmlElement,
} from '../xml.ts';
import type { Status } from './status.ts';
import { addTarget, type Change, type Inherited, type Slot, suggestionOf, type Unit } from './units.ts';
import { commentsIn, isLocked, memoqComments, vendorStatus } from './vendors.ts';

const STATES = { confirmed: 'translated', draft: 'needs-review-translation', empty: 'needs-translation' };

function statusOf(unit: XmlElement, target: XmlElement | undefined): Status {
  const state = target?.attributes.state;
  const isFinal = unit.attributes.approved === 'yes' || state === 'final' || state === 'signed-off';
  // An empty translation that was signed off is meant, as for a suffix that the language does without.
  const confirmed = isFinal
    ? target !== undefined
    : /^(?:translated|reviewed)$/.test(state ?? '') && target!.children.length > 0;
  if (confirmed || !state) return { confirmed, locked: false };
  return { confirmed, locked: false, needs: state === 'new' || state === STATES.empty ? 'translation' : 'review' };
}

function segmentMarks(element: XmlElement | undefined): XmlElement[] {
  return (element ? childElements(element) : []).flatMap((child) =>
    child.localName === 'mrk' && child.attributes.mtype === 'seg' ? child : segmentMarks(child),
  );
}

/** `comments` are those of Trados, by id. */
export function transUnit(
  xml: string,
  unit: XmlElement,
  inherited: Inherited,
  comments: ReadonlyMap<string, string[]>,
): Unit | [] {
  const source = childElement(unit, 'source');
  const segmented = childElement(unit, 'seg-source');
  const target = childElement(unit, 'target');
  if (!source) return [];
  const sourceMarks = segmentMarks(segmented);
  const targetMarks = new Map((segmented ? segmentMarks(target) : []).map((mark) => [mark.attributes.mid, mark]));
  // A translation that ignores the segments can only be edited whole.
  const isWhole = sourceMarks.length === 0 || (target && targetMarks.size === 0 && textOf(target).trim() !== '');
  const standard = statusOf(unit, target);
  const notes = [...inherited.notes, ...memoqComments(unit)];
  const alternatives = childElements(unit, 'alt-trans');

  const slots = (isWhole ? [source] : sourceMarks).map((own) => {
    const { mid } = own.attributes;
    const translation = isWhole ? target : targetMarks.get(mid);
    const vendor = vendorStatus(unit, mid);
    const { confirmed, needs, locked } =
      standard.confirmed && !vendor?.confirmed ? { ...standard, locked: vendor?.locked } : (vendor ?? standard);
    const isEmpty = (vendor || !isWhole) && !translation?.children.length;
    const slot: Slot = {
      source: own,
      target: translation,
      status: { confirmed: confirmed && !isEmpty, needs, locked: locked || isLocked(unit) },
      notes: [...notes, ...new Set([own, translation].flatMap((side) => commentsIn(side, comments)))],
      suggestions: alternatives
        .filter(({ attributes }) => (attributes.mid ?? mid) === mid)
        .flatMap((element) => suggestionOf(element, own)),
    };
    return Object.assign(slot, { vendor });
  });

  function targetContent(changes: readonly (Change | undefined)[]): string {
    const kept = ({ target }: Slot) => (target ? innerXml(xml, target) : '');
    if (isWhole) return changes[0]?.content ?? kept(slots[0]!);
    // What lies between segments comes from the target if that has them all, and else from the source.
    const hasAll =
      slots.every((slot) => slot.target) && new Set(slots.map((slot) => slot.target)).size === slots.length;
    const frame = hasAll ? target! : segmented!;
    const splices = slots.flatMap((slot, i) => {
      const content = changes[i]?.content;
      if (!hasAll) return setContent(xml, slot.source, content ?? kept(slot));
      return content === undefined ? [] : setContent(xml, slot.target!, content);
    });
    return applySplices(xml, splices, frame.contentStart, frame.contentEnd);
  }

  const limit = inherited.limit['size-unit'] === 'char' ? inherited.limit.maxwidth : undefined;
  const maxLength = Number(limit ?? unit.attributes['mq:maxlengthchars']);
  return {
    id: unit.attributes.resname ?? unit.attributes.id ?? '',
    translate: inherited.translate,
    maxLength: maxLength > 0 ? maxLength : undefined,
    slots,
    write(changes, isConfirmed) {
      const content = targetContent(changes);
      const progress = changes.flatMap((change) => change?.progress ?? []);
      const marks = slots.flatMap(({ vendor }, i) =>
        vendor && changes[i]?.progress ? vendor.write(xml, changes[i].progress) : [],
      );
      const hasState = progress.length > 0 && (!slots[0]!.vendor || target?.attributes.state !== undefined);
      const state = hasState
        ? {
            state: STATES[isConfirmed ? 'confirmed' : content === '' ? 'empty' : 'draft'],
            'state-qualifier': progress.includes('machine') ? 'leveraged-mt' : undefined,
          }
        : {};
      // memoQ's status is in the same tag.
      const isWithdrawn =
        progress.length > 0 && unit.attributes.approved === 'yes' && !marks.some(({ start }) => start === unit.start);
      return [
        ...marks,
        ...(isWithdrawn ? setAttributes(xml, unit, { approved: 'no' }) : []),
        target ? setContent(xml, target, content, state) : addTarget(xml, segmented ?? source, content, state),
      ];
    },
  };
}
