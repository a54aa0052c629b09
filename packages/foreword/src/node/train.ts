// Runs a plugin's `train` and saves its model. All that can be refused is refused before the work starts.

import {
  type Corpus,
  ForewordError,
  GpuError,
  type LogEntry,
  type Model,
  type ModelInfo,
  messageOf,
  readModel,
} from '@foreword/core';
import { prepareModelFolder, saveModel } from '@foreword/core/node';
import { isSystemError } from '@foreword/core/node/internal';
import { type HostOptions, locate, type ModelSource, openSession } from '../host.ts';
import { withLanguage } from '../pair.ts';
import { loadPlugin } from '../plugins.ts';
import { starterNames } from '../starters.ts';
import { nodePlatform } from './platform.ts';
import { TrainingFolder } from './training-folder.ts';

export interface TrainOptions extends HostOptions {
  language: string;
  train: Corpus[];
  dev?: Corpus[];
  /** The model folder to write. The log and the checkpoint go in `<out>.training`. */
  out: string;
  /** 1 if left out. */
  seed?: number;
  maxMinutes?: number;
  /** Go on from the checkpoint, if there is one. */
  resume?: boolean;
  /** The model to fine-tune. */
  init?: ModelSource;
  /** Recorded in the model, in place of what the plugin says. */
  about?: Pick<ModelInfo, 'description' | 'licence' | 'credit'>;
}

export interface TrainReport {
  info: ModelInfo;
  /** The absolute paths of the model folder and of the JSON Lines log. */
  out: string;
  logFile: string;
}

export async function train(pluginName: string, host: TrainOptions): Promise<TrainReport> {
  const { language, dev = [], seed = 1, maxMinutes, resume = false } = host;
  const plugin = await loadPlugin(pluginName, host.plugins);
  if (!plugin.train) throw new ForewordError(`The plugin "${plugin.name}" cannot train models.`);
  const init = host.init === undefined ? undefined : await readInit(host.init, plugin.name, host);

  const { context, close } = await openSession(nodePlatform, host, plugin.options?.train);
  let opened: TrainingFolder | undefined;
  try {
    const out = await prepareModelFolder(host.out);
    const folder = await TrainingFolder.open(out, resume);
    opened = folder;
    const run = { event: 'run', plugin: plugin.name, language, seed, resume, options: context.options };
    // A disk that is full already stops the run here.
    folder.log(run);
    context.log(run);
    const log = logToBoth(folder, context.log);
    if (resume && !folder.hasCheckpoint) {
      log({
        event: 'no-checkpoint',
        message: 'There is no checkpoint to resume, so training starts from the beginning.',
      });
    }
    const checkpoints = {
      read: async () => (resume ? folder.read() : undefined),
      write: (bytes: Uint8Array) => folder.write(bytes),
    };
    const trained = await plugin.train({
      ...context,
      log,
      language,
      train: host.train,
      dev,
      seed,
      maxMinutes,
      init,
      checkpoints,
    });

    const {
      description = trained.info.description,
      // A fine-tuned model still owes its first data these.
      licence = trained.info.licence ?? init?.info.licence,
      credit = trained.info.credit ?? init?.info.credit,
    } = host.about ?? {};
    const info = { ...trained.info, description, licence, credit };
    await saveModel(out, { ...trained, info });
    await folder.finish();
    log({ event: 'saved', out });
    if (starterNames.includes(host.out)) {
      const message = `"${host.out}" still names the starter model. To use the new one, write "./${host.out}".`;
      log({ event: 'name-taken', message });
    }
    return { info, out, logFile: folder.logFile };
  } catch (error) {
    const isMachinesFault = error instanceof GpuError || (error instanceof Error && isSystemError(error.cause));
    if (isMachinesFault && opened?.hasUnsavedWork) {
      const message = 'The last checkpoint is kept. Mend the fault, and run the same command with --resume to go on.';
      context.log({ event: 'checkpoint-kept', message });
    }
    throw error;
  } finally {
    close();
  }
}

/** The work since the last checkpoint is worth more than its log, so training goes on if the file takes no more. */
function logToBoth(folder: TrainingFolder, show: (entry: LogEntry) => void): (entry: LogEntry) => void {
  let hasFailed = false;
  return (entry) => {
    try {
      folder.log(entry);
    } catch (error) {
      if (!hasFailed) show({ event: 'log-failed', message: `${messageOf(error)} The log will have gaps.` });
      hasFailed = true;
    }
    show(entry);
  };
}

async function readInit(source: ModelSource, pluginName: string, host: TrainOptions): Promise<Model> {
  const folder = await locate(nodePlatform, source, host);
  const model = await readModel(folder, host.signal);
  if (model.info.plugin !== pluginName) {
    throw new ForewordError(
      `${folder.name} is a "${model.info.plugin}" model, so "${pluginName}" cannot fine-tune it.`,
    );
  }
  if (!model.info.pairs) return model;
  // Fine-tuning on one pair makes a model worse at the others, so it no longer offers them.
  const { pairs: _others, ...info } = withLanguage(model, host.language).info;
  return { ...model, info };
}
