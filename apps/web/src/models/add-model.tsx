// The ways to bring a model in: by name or URL, as a folder, or from the hub.

import { useSignal } from '@preact/signals';
import { explainLicence } from 'foreword/embed';
import type { AddedModel } from '../engine/shelf.ts';
import { ActionStatus, useAction } from '../ui/action.tsx';
import { FileButton, useDrop } from '../ui/files.tsx';
import { downloader, engine } from '../workers.ts';
import { adding, hubImport, importFromHub, isOffline, models, storing } from './catalogue.ts';

type Announce = (model: AddedModel | undefined) => void;

/** Calls `submit` with the form's fields, trimmed. */
function onFields(submit: (field: (name: string) => string) => void) {
  return (event: SubmitEvent) => {
    event.preventDefault();
    const fields = new FormData(event.target as HTMLFormElement);
    submit((name) => String(fields.get(name)).trim());
  };
}

const PLAIN = { autocapitalize: 'off', spellcheck: false } as const;

function ByAddress({ announce }: { announce: Announce }) {
  const action = useAction();
  const add = (source: string) =>
    action.run('Fetching', async (options) => {
      const named = models.value?.find(({ name }) => name === source);
      if (named) return storing(engine('keepOffline', [named.key], options)).then(() => named);
      if (!source.includes('/')) throw new Error(`There is no model called “${source}”. Give a name below, or a URL.`);
      return adding(downloader('addUrl', [source], options), options);
    });
  return (
    <form class="card stack" onSubmit={onFields(async (field) => announce(await add(field('source'))))}>
      <h3>By name or URL</h3>
      <label class="field">
        Name, or URL of a model folder
        <input name="source" required placeholder="https://example.org/my-model/" {...PLAIN} />
      </label>
      <button type="submit">Load</button>
      <ActionStatus action={action} cancellable />
    </form>
  );
}

/** The files at the top of a dropped folder, or else the dropped files themselves. */
async function droppedFiles({ items, files }: DataTransfer): Promise<[name: string, files: File[]]> {
  const folder = items[0]?.webkitGetAsEntry();
  if (!folder?.isDirectory) return ['Dropped model', [...files]];
  const reader = (folder as FileSystemDirectoryEntry).createReader();
  const found: File[] = [];
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return [folder.name, found];
    for (const entry of entries.filter(({ isFile }) => isFile) as FileSystemFileEntry[]) {
      found.push(await new Promise((resolve, reject) => entry.file(resolve, reject)));
    }
  }
}

function chosenFiles(files: File[]): [name: string, files: File[]] {
  const pathOf = (file: File) => file.webkitRelativePath.split('/');
  return [pathOf(files[0]!)[0]!, files.filter((file) => pathOf(file).length === 2)];
}

function ByFolder({ announce }: { announce: Announce }) {
  const action = useAction();
  async function add(folder: Awaited<ReturnType<typeof droppedFiles>> | ReturnType<typeof droppedFiles>) {
    const card = await action.run('Checking', async (options) => {
      const [name, files] = await folder;
      const byName = new Map(files.map((file) => [file.name, file]));
      return adding(engine('addFiles', [name, byName], { signal: options.signal }), options);
    });
    announce(card);
  }
  return (
    <div class="card stack drop" {...useDrop((dropped) => add(droppedFiles(dropped)))}>
      <h3>From a folder</h3>
      <p class="muted">
        Drop a model folder here: one that <code>foreword train</code> or <code>foreword import</code> wrote. It is not
        uploaded.
      </p>
      <FileButton label="Choose a folder…" folder onFiles={(files) => add(chosenFiles(files))} />
      <ActionStatus action={action} cancellable />
    </div>
  );
}

function FromHub({ announce }: { announce: Announce }) {
  const submit = onFields(async (field) => announce(await importFromHub(field('id'), field('pair'))));
  return (
    <form class="card stack" onSubmit={submit}>
      <h3>From the Hugging Face hub</h3>
      <div class="hub-fields">
        <label class="field">
          OPUS-MT, M2M100, NLLB or T5
          <input name="id" required placeholder="Helsinki-NLP/opus-mt-fr-en" {...PLAIN} />
        </label>
        <label class="field">
          Pair (optional)
          <input name="pair" placeholder="fr-en" pattern="\s*\w+(-\w+)+\s*" {...PLAIN} />
        </label>
      </div>
      <button type="submit" disabled={hubImport.isRunning}>
        Import
      </button>
      <ActionStatus action={hubImport} cancellable />
    </form>
  );
}

function reportOf({ key, name, givenName, licence }: AddedModel): string {
  return [
    givenName && `${givenName} is listed here as ${name}.`,
    isOffline(key)
      ? `${name} is ready, and stored for offline use.`
      : `${name} is stored, but not all that it needs. Keep offline tries again.`,
    licence && `Licence: ${explainLicence(licence)}`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function AddModel() {
  const added = useSignal<string>();
  const announce: Announce = (model) => {
    added.value = model && reportOf(model);
  };
  return (
    <section class="stack" aria-labelledby="add-model">
      <h2 id="add-model">Add a model</h2>
      <div class="cards">
        <FromHub announce={announce} />
        <ByAddress announce={announce} />
        <ByFolder announce={announce} />
      </div>
      <p role="status" class={added.value && 'notice'}>
        {added.value}
      </p>
    </section>
  );
}
