// HTML, whole or a fragment.

import { declaringUtf8 } from '@foreword/text/xml';
import { lineFinder, type TextFormat } from '../format.ts';
import { htmlPassages, withValue } from '../html/passages.ts';
import { inPlace } from '../passages.ts';

const CHARSET = /(<meta\s[^>]*?charset\s*=\s*["']?)[\w.:-]+/i;

export const format: TextFormat = {
  read(html, { name, to }) {
    const lineOf = lineFinder(html);
    const { passages, language } = htmlPassages(html, name, (offset) => `line ${lineOf(offset)}`);
    const { segments, write } = inPlace(html, passages);
    return {
      segments,
      sourceLanguage: language?.text || undefined,
      write(translations) {
        const written = write(translations);
        // Screen readers and hyphenation go by the root's language.
        if (written === html || !to || !language?.text || !written.startsWith(html.slice(0, language.end)))
          return written;
        return html.slice(0, language.start) + withValue(html, language, to) + written.slice(language.end);
      },
    };
  },
  declareUtf8(html) {
    const declared = declaringUtf8(html).replace(CHARSET, '$1utf-8');
    return declared === html ? `\ufeff${html}` : declared;
  },
};
