// HTML, whole or a fragment.

import { applySplices, declaringUtf8 } from '@foreword/text/xml';
import { lineFinder, type TextFormat } from '../format.ts';
import { readParts } from '../html/parts.ts';
import { htmlPassages, withValue } from '../html/passages.ts';
import { inPlace } from '../passages.ts';

const CHARSET = /(<meta\s[^>]*?charset\s*=\s*["']?)[\w.:-]+/i;

export const format: TextFormat = {
  read(html, { name, from, to }) {
    const lineOf = lineFinder(html);
    const { passages, language } = htmlPassages(html, name, (offset) => `line ${lineOf(offset)}`, from);
    const { segments, write } = inPlace(html, passages);
    return {
      segments,
      sourceLanguage: language,
      write(translations) {
        const written = write(translations);
        if (written === html || !to || !/lang\s*=/i.test(html)) return written;
        // Screen readers and hyphenation go by `lang`. Tags move with their words, so they are looked for anew.
        const { languages } = readParts(written, name, from);
        return applySplices(
          written,
          languages.map((attribute) => ({ ...attribute, text: withValue(written, attribute, to) })),
        );
      },
    };
  },
  declareUtf8(html) {
    const declared = declaringUtf8(html).replace(CHARSET, '$1utf-8');
    return declared === html ? `\ufeff${html}` : declared;
  },
};
