// What Trados and memoQ add to XLIFF 1.2: their own statuses, locks, comments and tracked changes.

import {
  childElement,
  childElements,
  descendants,
  type Splice,
  setAttributes,
  textOf,
  type XmlElement,
} from '../xml.ts';
import type { Progress, Status } from './status.ts';

const TRADOS_CONFIRMED = new Set(['Translated', 'ApprovedTranslation', 'ApprovedSignOff']);
const MEMOQ_CONFIRMED = new Set(['ManuallyConfirmed', 'Reviewer1Confirmed', 'Proofread']);
const MEMOQ_STATUS = {
  confirmed: 'ManuallyConfirmed',
  draft: 'PartiallyEdited',
  machine: 'MachineTranslated',
  empty: 'NotStarted',
};

export const isDeletion = ({ attributes }: XmlElement) =>
  /^x-sdl-(?:feedback-)?deleted$/.test(attributes.mtype ?? '') || attributes['mq:tctype'] === 'del';
export const isInsertion = ({ attributes }: XmlElement) =>
  /^x-sdl-(?:feedback-)?added$/.test(attributes.mtype ?? '') || attributes['mq:tctype'] === 'ins';
export const isComment = ({ attributes }: XmlElement) => attributes.mtype === 'x-sdl-comment';

/** Phrase and Wordfast spell a lock much as memoQ does. */
export function isLocked({ attributes }: XmlElement): boolean {
  return Object.keys(attributes).some(
    (key) => /(?:^|:)locked$/.test(key) && !/^(?:false|no|0|)$/i.test(attributes[key]!),
  );
}

/** An element that holds a segment's status in its tool's own terms. */
export interface VendorStatus extends Status {
  write(xml: string, progress: Progress): Splice[];
}

/** `mid` is that of the segment's mark. */
export function vendorStatus(unit: XmlElement, mid: string | undefined): VendorStatus | undefined {
  const status = unit.attributes['mq:status'];
  if (status !== undefined) {
    const confirmed = MEMOQ_CONFIRMED.has(status);
    return {
      confirmed,
      locked: false,
      needs: confirmed ? undefined : status === 'NotStarted' ? 'translation' : 'review',
      write: (xml, progress) =>
        setAttributes(xml, unit, { 'mq:status': MEMOQ_STATUS[progress], 'mq:percent': undefined }),
    };
  }
  const definitions = childElement(unit, 'seg-defs');
  // A segment that was split is `1 a` here and `1_x0020_a` in its mark.
  const id = mid?.replaceAll('_x0020_', ' ');
  const segment =
    definitions && childElements(definitions, 'seg').find(({ attributes }) => !id || attributes.id === id);
  if (!segment) return undefined;
  const { conf } = segment.attributes;
  const confirmed = TRADOS_CONFIRMED.has(conf ?? '');
  return {
    confirmed,
    locked: isLocked(segment),
    needs: confirmed ? undefined : 'review',
    write: (xml, progress) =>
      setAttributes(xml, segment, {
        conf: { confirmed: 'Translated', draft: 'Draft', machine: 'Draft', empty: undefined }[progress],
        origin: progress === 'empty' ? undefined : progress === 'machine' ? 'mt' : 'interactive',
        'origin-system': progress === 'machine' ? 'Foreword' : undefined,
        percent: undefined,
        'text-match': undefined,
      }),
  };
}

/** Trados keeps the text of all comments at the top of the file, by id. */
export function tradosComments(root: XmlElement): Map<string, string[]> {
  return new Map(
    descendants(childElement(root, 'doc-info'), 'cmt-def').map((definition) => [
      definition.attributes.id ?? '',
      descendants(definition, 'Comment').map((comment) => textOf(comment).trim()),
    ]),
  );
}

export function commentsIn(element: XmlElement | undefined, byId: ReadonlyMap<string, string[]>): string[] {
  return (element && byId.size > 0 ? childElements(element) : []).flatMap((child) => [
    ...(byId.get((child.localName === 'cmt' ? child.attributes.id : child.attributes['sdl:cid']) ?? '') ?? []),
    ...commentsIn(child, byId),
  ]);
}

export function memoqComments(unit: XmlElement): string[] {
  return descendants(childElement(unit, 'comments'), 'comment')
    .filter(({ attributes }) => attributes.deleted !== 'true')
    .map((comment) => textOf(comment).trim());
}
