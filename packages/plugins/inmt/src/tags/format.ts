// `predict --format tagged`.

import type { Format } from '@foreword/core';

export const taggedFormat: Format = {
  description: 'The translations as word/TAG, with tabs between them',
  format: ({ candidates }) =>
    candidates
      .map(({ tokens = [] }) => tokens.map(({ text, tag }) => (tag ? `${text}/${tag}` : text)).join(' '))
      .join('\t'),
};
