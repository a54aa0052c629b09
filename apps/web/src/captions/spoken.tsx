// The captions of what the microphone or a recording has said. They last as long as the page, and can be saved.

import { cueMaker, formatCue } from '@foreword/text';
import { signal } from '@preact/signals';
import type { Caption } from 'foreword/embed';
import type { Spoken } from '../engine/speech.ts';
import { Panel } from '../results/parts.tsx';
import { saveFile } from '../ui/files.tsx';
import { counted } from '../ui/format.ts';

/** One run of the microphone, or one recording. Its times start at 0. */
export interface Take {
  name: string;
  /** The source and the target. */
  languages: readonly string[];
  captions: readonly Caption[];
  /** The latest sentence, as recognised. */
  heard: string;
}

const takes = signal<readonly Take[]>([]);
/** The take that is on the screen, until something is typed. */
export const shownTake = signal<Take>();

export function beginTake(languages: readonly string[], file?: string): (spoken: Spoken) => void {
  const at = takes.value.length;
  const name = file?.replace(/\.\w+$/, '') ?? `microphone-${at + 1}`;
  function keep(take: Take): void {
    takes.value = [...takes.value.slice(0, at), take];
    shownTake.value = take;
  }
  keep({ name, languages, captions: [], heard: '' });
  return ({ utterance, captions: changed = [] }) => {
    if (!utterance) return;
    const take = takes.value[at]!;
    const captions = [...take.captions];
    for (const caption of changed) captions[caption.sentence - 1] = caption;
    keep({ ...take, captions, heard: utterance.text || take.heard });
  };
}

const FORMATS = {
  srt: { label: 'SRT', head: [], type: 'application/x-subrip' },
  vtt: { label: 'WebVTT', head: ['WEBVTT\n'], type: 'text/vtt' },
};

function save({ name, languages: [, language = ''], captions }: Take, format: keyof typeof FORMATS): void {
  const { head, type } = FORMATS[format];
  const cuesOf = cueMaker();
  const cues = captions.flatMap(({ committed: text, start, end }) => cuesOf({ text, start, end, language }));
  const blocks = [...head, ...cues.map((cue) => formatCue(cue, format))].map((block) => `${block}\n`);
  saveFile(`${name}.${language}.${format}`, new Blob(blocks, { type }));
}

const sentencesOf = ({ captions }: Take) => captions.filter(({ committed }) => committed !== '').length;

export function Subtitles() {
  const saveable = takes.value.filter((take) => sentencesOf(take) > 0);
  if (saveable.length === 0) return null;
  return (
    <Panel title="Subtitles" hint="Save them before you close this page.">
      {saveable.map((take, at) => (
        <div key={at} class="row take">
          <p>
            {take.name} <span class="muted small">{counted(sentencesOf(take), 'sentence')}</span>
          </p>
          {(['srt', 'vtt'] as const).map((format) => (
            <button key={format} type="button" onClick={() => save(take, format)}>
              Save as {FORMATS[format].label}
            </button>
          ))}
        </div>
      ))}
    </Panel>
  );
}
