// XLIFF 1.x and 2.x. The reader and the writer are in @foreword/text, which has always exported them.

import { openXliff } from '@foreword/text';
import { declaringUtf8 } from '@foreword/text/xml';
import type { TextFormat } from '../format.ts';

export const format: TextFormat = {
  read(text, { name, to }) {
    const { version: _, write, ...xliff } = openXliff(text, name);
    return { ...xliff, isBilingual: true, write: (translations) => write(translations, to) };
  },
  declareUtf8: declaringUtf8,
};
