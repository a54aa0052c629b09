// The tags that a model gave the words of its suggestion, such as CCG supertags, for those who ask to see them.

import type { Token } from '@foreword/core';
import { signal } from '@preact/signals';
import { inLanguage } from '../languages.ts';

/** The choice holds from segment to segment. */
const isShown = signal(false);

export function WordTags({ words, language }: { words: readonly Token[]; language: string }) {
  return (
    <details
      class="word-tags"
      open={isShown.value}
      onToggle={(event) => {
        isShown.value = event.currentTarget.open;
      }}
    >
      <summary class="muted small">Word tags</summary>
      <p class="row" {...inLanguage(language)}>
        {words.map(({ text, tag }, i) => (
          <ruby key={i}>
            {text}
            <rt>{tag}</rt>
          </ruby>
        ))}
      </p>
    </details>
  );
}
