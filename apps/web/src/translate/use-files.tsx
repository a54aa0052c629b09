// Reads the user's files in turn. For one that fails it says why, and asks for what would help: an encoding, or languages.

import { useSignal } from '@preact/signals';
import type { LanguagesError } from '../desk/open.ts';
import { COMMON_LANGUAGES, type LanguagePair } from '../languages.ts';
import { Problem, Working } from '../ui/action.tsx';
import { PairSelect } from '../ui/pair-select.tsx';

const ENCODINGS = {
  'windows-1252': 'Western (Windows-1252)',
  'windows-1250': 'Central European (Windows-1250)',
  'windows-1251': 'Cyrillic (Windows-1251)',
  'windows-1256': 'Arabic (Windows-1256)',
  shift_jis: 'Japanese (Shift_JIS)',
  'euc-jp': 'Japanese (EUC-JP)',
  gb18030: 'Chinese (GB18030)',
  big5: 'Chinese (Big5)',
  'euc-kr': 'Korean (EUC-KR)',
  macintosh: 'Western (Mac)',
  'utf-16le': 'UTF-16 LE',
  'utf-16be': 'UTF-16 BE',
  'utf-8': 'UTF-8',
};

export interface Answers {
  encoding?: string;
  languages?: LanguagePair;
}

interface Failure {
  file: File;
  answers: Answers;
  error: Error;
}

function Question({ failure: { error }, onAnswer }: { failure: Failure; onAnswer(answers: Answers): void }) {
  const encoding = useSignal('windows-1252');
  const pair = useSignal<LanguagePair>((error as LanguagesError).languages ?? ['', '']);
  if (error.name === 'EncodingError') {
    return (
      <div class="row">
        <select
          aria-label="Encoding"
          onChange={(event) => {
            encoding.value = event.currentTarget.value;
          }}
        >
          {Object.entries(ENCODINGS).map(([label, name]) => (
            <option key={label} value={label}>
              {name}
            </option>
          ))}
        </select>
        <button type="button" onClick={() => onAnswer({ encoding: encoding.value })}>
          Read again
        </button>
      </div>
    );
  }
  if (error.name !== 'LanguagesError') return null;
  const tags = [...new Set([...COMMON_LANGUAGES, ...(error as LanguagesError).languages.filter(Boolean)])];
  const choose = (languages: LanguagePair) => {
    pair.value = languages;
  };
  return (
    <>
      <PairSelect pair={pair.value} sources={tags} targets={tags} onChoose={choose} />
      <button type="button" disabled={!pair.value.every(Boolean)} onClick={() => onAnswer({ languages: pair.value })}>
        Open
      </button>
    </>
  );
}

/** `read` is told whether the file came alone, and may give a line to show. */
export function useFiles(read: (file: File, answers: Answers, isAlone: boolean) => Promise<string | undefined>) {
  const reading = useSignal<string>();
  const reports = useSignal<string[]>([]);
  const failures = useSignal<Failure[]>([]);

  async function readOne(file: File, answers: Answers, isAlone: boolean): Promise<void> {
    reading.value = file.name;
    try {
      const report = await read(file, answers, isAlone);
      if (report) reports.value = [...reports.value, report];
    } catch (error) {
      failures.value = [...failures.value, { file, answers, error: error as Error }];
    }
    reading.value = undefined;
  }
  async function open(files: readonly File[]): Promise<void> {
    [reports.value, failures.value] = [[], []];
    for (const file of files) await readOne(file, {}, files.length === 1);
  }
  function retry(failure: Failure, answers: Answers): void {
    failures.value = failures.value.filter((other) => other !== failure);
    void readOne(failure.file, { ...failure.answers, ...answers }, failures.value.length + reports.value.length === 0);
  }

  const status = (
    <>
      {reading.value && <Working stage={`Reading ${reading.value}`} />}
      {failures.value.map((failure) => (
        <Problem key={failure}>
          <p>{failure.error.message}</p>
          <Question failure={failure} onAnswer={(answers) => retry(failure, answers)} />
        </Problem>
      ))}
      <p class="small" role="status">
        {reports.value.join(' ') || undefined}
      </p>
    </>
  );
  return { open, status };
}
