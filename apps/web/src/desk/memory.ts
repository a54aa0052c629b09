// The memory of one pair of languages: the loaded files, and what has been confirmed in any document.
// One index gives the matches that the user sees, the pairs that steer the model, and the search for a phrase.

import { type InlineTag, languageTag, type SentencePair, splitSentences, withoutTags } from '@foreword/text';
import { Memory, retagged } from '@foreword/translation/resources';
import type { DocumentCard, MemoryCard, StoredDocument, Unit } from '../database.ts';
import { type LanguagePair, pairFit } from '../languages.ts';
import { Layout } from '../rows.ts';
import type { Confirmation } from '../tabs.ts';

export interface Query {
  start: number;
  source: string;
  /** Such as gettext's `msgctxt`. */
  context: string | undefined;
  /** It is one form of a plural. The others may have the same source, and another translation. */
  isForm: boolean;
}

export interface Found {
  /** Both are without tags, unless it is a match whose tags fit the row. */
  source: string;
  target: string;
  /** The name of its file or document. */
  origin: string;
}

export interface Match extends Found {
  percent: number;
}

type Owner = Pick<DocumentCard, 'name' | 'languages'>;

const LEAST_PERCENT = 70;
const MOST_MATCHES = 3;
/** As many as the translation layer uses for a sentence. */
const EXAMPLES = 16;
const MOST_FOUND = 50;

const regionOf = (tag: string) => /-([A-Z]{2}|\d{3})$/.exec(languageTag(tag))?.[1];

export class PairMemory {
  readonly #card: DocumentCard;
  readonly #memory = new Memory();
  /** By id. */
  readonly #about: { owner: Owner; tags: InlineTag[]; context: string | undefined }[] = [];
  /** The ids of each document's confirmed rows, by position. */
  readonly #documents = new Map<string, { card: DocumentCard; ids: Map<number, number> }>();

  /** For this document's languages. Of two translations of one source, the closer variety wins, and then the later. */
  constructor(card: DocumentCard, files: readonly { card: MemoryCard; units: readonly Unit[] }[]) {
    this.#card = card;
    const ordered = files.toSorted(
      ({ card: a }, { card: b }) => this.#fit(a) - this.#fit(b) || (a.created ?? 0) - (b.created ?? 0),
    );
    for (const { card: owner, units } of ordered) for (const unit of units) this.#add(owner, unit);
  }

  /** In place of those that it had. */
  setDocuments(documents: readonly StoredDocument[]): void {
    for (const { ids } of this.#documents.values()) for (const id of ids.values()) this.#memory.remove(id);
    this.#documents.clear();
    const confirmed = documents.flatMap(({ card, content, edits }) => {
      this.#documents.set(card.id, { card, ids: new Map() });
      const rows = new Layout(content).rows(edits).filter(({ edit }) => edit.confirmed);
      return rows.map((row) => ({ card, row, fit: this.#fit(card), time: row.edit.confirmedAt ?? card.created }));
    });
    for (const { card, row } of confirmed.sort((a, b) => a.fit - b.fit || a.time - b.time)) {
      this.confirm(card.id, [{ ...row, context: row.segment.context, target: row.edit.target }]);
    }
  }

  confirm(document: string, rows: readonly Confirmation[]): void {
    const { card, ids } = this.#documents.get(document) ?? {};
    if (!card || !ids) return;
    for (const { start, source, target, tags, context } of rows) {
      if (ids.has(start)) this.#memory.remove(ids.get(start)!);
      if (target === '') ids.delete(start);
      else ids.set(start, this.#add(card, [source, target, tags, context]));
    }
  }

  /** The best first, and of equals the one from the row's own context. A row is no match for itself. */
  matches(document: string, { start, source, context, isForm }: Query): Match[] {
    const own = this.#documents.get(document)?.ids.get(start);
    const isInContext = ({ id }: { id: number }) => Number(this.#about[id]!.context === context);
    const ranked = this.#memory.matches(source, LEAST_PERCENT).sort((a, b) => isInContext(b) - isInContext(a));
    const found = ranked.flatMap(({ id, percent }) => {
      const about = this.#about[id]!;
      const plain = this.#found(id);
      const target = retagged(source, this.#memory.pair(id)) ?? plain.target;
      const isDoubtful = isForm || this.#isForeign(about.owner) || (about.context ?? context) !== context;
      return id === own ? [] : { ...plain, target, percent: isDoubtful ? Math.min(percent, 99) : percent };
    });
    const byTarget = new Map<string, Match>();
    for (const match of found.sort((a, b) => b.percent - a.percent)) {
      if (byTarget.size < MOST_MATCHES && !byTarget.has(match.target)) byTarget.set(match.target, match);
    }
    return [...byTarget.values()];
  }

  /** All that a translator would take from the whole memory for this source. */
  examples({ source, isForm }: Query): SentencePair[] {
    const sentences = splitSentences(source, this.#card.languages[0]).map(({ text }) => text);
    const exact = [source, ...sentences].flatMap((text) => [this.#memory.exact(text)].filter((pair) => !!pair));
    const similar = sentences.flatMap((text) => this.#memory.similar(text, EXAMPLES));
    return isForm ? similar.filter((pair) => !exact.includes(pair)) : [...new Set([...similar, ...exact])];
  }

  /** The latest first, each pair of texts once. */
  search(phrase: string): { found: Found[]; hasMore: boolean } {
    const found = new Map<string, Found>();
    for (const id of this.#memory.search(phrase)) {
      const own = this.#found(id);
      const key = `${own.source}\n${own.target}`;
      if (found.has(key)) continue;
      if (found.size === MOST_FOUND) return { found: [...found.values()], hasMore: true };
      found.set(key, own);
    }
    return { found: [...found.values()], hasMore: false };
  }

  #add(owner: Owner, [source, target, tags = [], context]: Unit): number {
    this.#about.push({ owner, tags, context });
    return this.#memory.add(source, target);
  }

  #found(id: number): Found {
    const { owner, tags } = this.#about[id]!;
    const [source, target] = this.#memory.pair(id).map((text) => withoutTags(text, tags).normalize());
    return { source: source!, target: target!, origin: owner.name };
  }

  #fit({ languages }: { languages: LanguagePair }): number {
    return pairFit(this.#card.languages, languages);
  }

  /** It was translated for another region. */
  #isForeign({ languages }: Owner): boolean {
    const [wanted, own] = [regionOf(this.#card.languages[1]), regionOf(languages[1])];
    return wanted !== undefined && own !== undefined && wanted !== own;
  }
}
