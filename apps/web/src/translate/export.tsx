// Saves the document's translations. If any are unfinished, it says so first, and leads to them.

import type { FormatName } from '@foreword/documents';
import type { UnwritableSegmentError } from '@foreword/text';
import { useSignal } from '@preact/signals';
import type { ExportFormat } from '../desk/export.ts';
import { ActionStatus, useAction } from '../ui/action.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { saveFile } from '../ui/files.tsx';
import { counted } from '../ui/format.ts';
import { desk } from '../workers.ts';
import { FILTERS, type Filter } from './listing.ts';
import type { Work } from './work.ts';

const FORMATS: Record<FormatName | 'tmx', [label: string, extension: RegExp, usual: string]> = {
  docx: ['Word', /docx/, 'docx'],
  html: ['HTML', /x?html?/, 'html'],
  json: ['JSON', /json|arb/, 'json'],
  markdown: ['Markdown', /md|markdown/, 'md'],
  po: ['PO', /po/, 'po'],
  subtitles: ['Subtitles', /srt|vtt/, 'srt'],
  text: ['Text', /te?xt/, 'txt'],
  tmx: ['TMX', /tmx/, 'tmx'],
  xliff: ['XLIFF', /\w*xli?ff?|xml/, 'xlf'],
};
const CONCERNS = ['untranslated', 'unconfirmed', 'flagged'] as const;

interface Review {
  format: ExportFormat;
  counts: [Filter, number][];
}

const kindOf = ({ document }: Work, format: ExportFormat) => (format === 'own' ? document.content.format : format);

function fileName(work: Work, format: ExportFormat): string {
  const [, stem, extension = ''] = /^(.*?)(?:\.(\w{1,9}))?\.?$/s.exec(work.card.name)!;
  const [, known, usual] = FORMATS[kindOf(work, format)];
  const keeps = format === 'own' && known.exec(extension.toLowerCase())?.[0].length === extension.length;
  return `${stem}.${work.card.languages[1]}.${keeps ? extension : usual}`;
}

function consequence(work: Work, format: ExportFormat): string {
  if (format === 'tmx') return 'Only confirmed segments go into a TMX file.';
  return ['xliff', 'po'].includes(kindOf(work, format))
    ? 'In the file, drafts are marked for review, and empty segments stay untranslated.'
    : 'In the file, drafts look like any other text, and empty segments keep their source.';
}

export function Export({ work }: { work: Work }) {
  const action = useAction();
  const review = useSignal<Review>();
  const report = useSignal<string>();
  const close = () => {
    review.value = undefined;
  };

  async function save({ format, counts }: Review): Promise<void> {
    close();
    report.value = await action.run('Writing', async () => {
      const name = fileName(work, format);
      saveFile(name, await desk('exportDocument', [work.document, format]));
      return [`Saved ${name}.`, ...counts.map(([filter, count]) => `${FILTERS[filter]}: ${count}.`)].join(' ');
    });
  }
  async function check(format: ExportFormat): Promise<void> {
    report.value = undefined;
    const rows = await action.run('Checking', () => Promise.all(CONCERNS.map((own) => work.listing.fitting(own))));
    if (!rows) return;
    const counts = CONCERNS.flatMap((own, i): Review['counts'] =>
      rows[i]!.length > 0 ? [[own, rows[i]!.length]] : [],
    );
    if (counts.length > 0) review.value = { format, counts };
    else await save({ format, counts });
  }
  async function leadTo(filter: Filter): Promise<void> {
    close();
    await work.listing.narrow({ filter, query: '' });
    work.go(work.listing.rows.peek()[0]);
  }

  const others = (['xliff', 'text', 'tmx'] as const).filter((format) => format !== kindOf(work, 'own'));
  const faulty = (action.error.value as UnwritableSegmentError | undefined)?.index;
  const asked = review.value;
  return (
    <section class="stack">
      <h2>Export</h2>
      <div class="row even">
        {(['own', ...others] as const).map((format) => {
          const [label] = FORMATS[kindOf(work, format)];
          return (
            <button
              key={format}
              type="button"
              class={format === 'own' ? 'primary' : undefined}
              aria-label={`Export ${label}`}
              onClick={() => check(format)}
            >
              {label}
            </button>
          );
        })}
      </div>
      <ActionStatus action={action}>
        {faulty !== undefined && (
          <button type="button" onClick={() => work.go(work.rows.peek()[faulty])}>
            Go to it
          </button>
        )}
      </ActionStatus>
      <p class="small" role="status">
        {report.value}
      </p>
      {asked && (
        <Dialog title="Before you export" onClose={close}>
          <ul class="review">
            {asked.counts.map(([filter, count]) => (
              <li key={filter} class="row spread">
                <span>
                  {FILTERS[filter]}: <b>{counted(count, 'segment')}</b>
                </span>
                <button type="button" aria-label={`Show: ${FILTERS[filter]}`} onClick={() => leadTo(filter)}>
                  Show
                </button>
              </li>
            ))}
          </ul>
          <p class="muted small">{consequence(work, asked.format)}</p>
          <button type="button" class="primary" onClick={() => save(asked)}>
            Export anyway
          </button>
        </Dialog>
      )}
    </section>
  );
}
