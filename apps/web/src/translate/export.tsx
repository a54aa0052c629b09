// Saves the document's translations as text, XLIFF or TMX, and says what is unfinished in them.

import type { UnwritableSegmentError } from '@foreword/text';
import { useSignal } from '@preact/signals';
import type { ExportFormat } from '../desk/documents.ts';
import { ActionStatus, useAction } from '../ui/action.tsx';
import { saveFile } from '../ui/files.tsx';
import { counted } from '../ui/format.ts';
import { desk } from '../workers.ts';
import { findFlags } from './checks.ts';
import type { Work } from './work.ts';

const FORMATS = { text: ['Text', 'txt'], xliff: ['XLIFF', 'xlf'], tmx: ['TMX', 'tmx'] } as const;

function fileName({ card, content }: Work, format: ExportFormat): string {
  const [, stem, extension] = /^(.*?)(?:\.(\w{1,9}))?\.?$/s.exec(card.name)!;
  const keepsKind = format === 'xliff' && content.format === 'xliff';
  return `${stem}.${card.languages[1]}.${(keepsKind && extension) || FORMATS[format][1]}`;
}

function summary({ card, content, edits, totals }: Work, format: ExportFormat): string {
  if (format === 'tmx') return `It has the ${counted(totals.peek().confirmed, 'confirmed segment')}.`;
  const empty = edits.filter((edit) => edit.peek().target === '').length;
  const flagged = content.segments.filter(
    (segment, i) => findFlags(segment, edits[i]!.peek().target, card.languages)[0],
  );
  return [
    empty > 0 &&
      `Not translated${format === 'text' ? ', and left as in the source' : ''}: ${counted(empty, 'segment')}.`,
    flagged.length > 0 && `Flagged: ${counted(flagged.length, 'segment')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function Export({ work }: { work: Work }) {
  const action = useAction();
  const report = useSignal<string>();
  async function save(format: ExportFormat): Promise<void> {
    report.value = undefined;
    report.value = await action.run('Writing', async () => {
      const translations = work.edits.map((edit) => edit.peek());
      const name = fileName(work, format);
      saveFile(name, await desk('exportDocument', [format, work.card, work.content, translations]));
      return `Saved ${name}. ${summary(work, format)}`;
    });
  }
  const faulty = (action.error.value as UnwritableSegmentError | undefined)?.index;
  return (
    <section class="stack">
      <h2>Export</h2>
      <div class="row even">
        {(Object.keys(FORMATS) as ExportFormat[]).map((format) => (
          <button key={format} type="button" aria-label={`Export ${FORMATS[format][0]}`} onClick={() => save(format)}>
            {FORMATS[format][0]}
          </button>
        ))}
      </div>
      <ActionStatus action={action}>
        {faulty !== undefined && (
          <button type="button" onClick={() => work.go(faulty)}>
            Go to it
          </button>
        )}
      </ActionStatus>
      <p class="small" role="status">
        {report.value}
      </p>
    </section>
  );
}
