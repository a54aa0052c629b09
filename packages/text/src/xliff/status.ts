// How far a segment's translation has got.

export interface Status {
  confirmed: boolean;
  /** It may be read, but not changed. */
  locked: boolean;
  /** What the file says that the translation still needs, if it says so. */
  needs?: 'translation' | 'review';
}

export type Progress = 'confirmed' | 'draft' | 'machine' | 'empty';
