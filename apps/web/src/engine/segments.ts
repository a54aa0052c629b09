// All that the engine takes from @foreword/documents. Importing that lazily as a whole would bring every format along.

import { promptOf, type Segment } from '@foreword/documents';

export { translateSegments } from '@foreword/documents';

/** A translator would be given its source as it is. */
export function isPlain(segment: Segment): boolean {
  const { texts } = promptOf(segment);
  return texts.length === 0 || (texts.length === 1 && texts[0] === segment.source);
}
