// Finds exact and fuzzy matches for a segment among earlier translations.

import { type InlineTag, splitAtTags, withoutTags } from '@foreword/text';
import { distance } from 'fastest-levenshtein';

export interface Tagged {
  source: string;
  tags: readonly InlineTag[];
}

export interface Unit extends Tagged {
  target: string;
  /** The name of its file or document. */
  origin: string;
}

export interface Match extends Omit<Unit, 'tags'> {
  /** 100 only if the sources are the same, tags and all. */
  percent: number;
}

const LEAST_PERCENT = 70;
const MOST_MATCHES = 3;

const comparable = ({ source, tags }: Tagged) => withoutTags(source, tags).normalize().replace(/\s+/g, ' ').trim();
const markersOf = (text: string, tags: readonly InlineTag[]) =>
  splitAtTags(text, tags).flatMap((part) => (typeof part === 'string' ? [] : part.marker));

export class Memory {
  /** Oldest first. */
  readonly #units = new Map<string, Unit & { text: string }>();

  /** With no unit, forgets the key. */
  set(key: string, unit: Unit | undefined): void {
    this.#units.delete(key);
    if (unit) this.#units.set(key, { ...unit, text: comparable(unit) });
  }

  /** Best first, and the newest of equals. Likeness is by edit distance over characters, which suits any script. */
  find(wanted: Tagged, exceptKey?: string): Match[] {
    const text = comparable(wanted);
    const markers = markersOf(wanted.source, wanted.tags);
    const found: Match[] = [];
    for (const [key, unit] of this.#units) {
      const longest = Math.max(text.length, unit.text.length);
      const likeness = (edits: number) => Math.floor((100 * (longest - edits)) / longest);
      if (key === exceptKey || likeness(Math.abs(text.length - unit.text.length)) < LEAST_PERCENT) continue;
      const percent = likeness(distance(text, unit.text));
      if (!(percent >= LEAST_PERCENT)) continue;
      const hasSameTags = markersOf(unit.source, unit.tags).join() === markers.join();
      // Markers mean something only in a segment that has those tags.
      const keepsTags = hasSameTags && markersOf(unit.target, unit.tags).every((marker) => markers.includes(marker));
      found.push({
        source: unit.text,
        target: keepsTags ? unit.target : withoutTags(unit.target, unit.tags),
        origin: unit.origin,
        percent: keepsTags ? percent : Math.min(percent, 99),
      });
    }
    const byTarget = new Map<string, Match>();
    for (const match of found.reverse().sort((a, b) => b.percent - a.percent)) {
      if (byTarget.size < MOST_MATCHES && !byTarget.has(match.target)) byTarget.set(match.target, match);
    }
    return [...byTarget.values()];
  }
}
