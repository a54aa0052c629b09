// The TMX files that are loaded for a language pair.

import { signal } from '@preact/signals';
import { useEffect } from 'preact/hooks';
import { database, type MemoryCard } from '../database.ts';
import { type LanguagePair, pairKey } from '../languages.ts';
import { FileButton, useDrop, useTextFile } from '../ui/files.tsx';
import { counted } from '../ui/format.ts';
import { RemoveButton } from '../ui/remove-button.tsx';
import { desk } from '../workers.ts';

export const memoryFiles = signal<MemoryCard[]>([]);

async function refresh(): Promise<void> {
  memoryFiles.value = await (await database()).getAll('memories');
}

export function Memories({ languages }: { languages: LanguagePair }) {
  const { open, status } = useTextFile((file, encoding) =>
    desk('addMemory', [file, languages, encoding]).then(refresh),
  );
  useEffect(() => void refresh(), []);
  const own = memoryFiles.value.filter((memory) => pairKey(memory.languages) === pairKey(languages));
  return (
    <section class="stack" {...useDrop(({ files }) => open(files[0]!))}>
      <h2>Memory</h2>
      <p class="muted small">Matches come from every segment that you confirm, and from the files here.</p>
      {own.map(({ id, name, unitCount }) => (
        <p key={id} class="row spread small">
          <span>
            {name} <span class="muted">· {counted(unitCount, 'unit')}</span>
          </span>
          <RemoveButton name={name} onRemove={() => desk('removeMemory', [id]).then(refresh)} />
        </p>
      ))}
      <FileButton label="Load TMX…" accept=".tmx,.xml" onFiles={([file]) => open(file!)} />
      {status}
    </section>
  );
}
