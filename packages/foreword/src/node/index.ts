// The entry for Node: all that browsers get, with folders on disk, training, evaluation and commands.

import { createLibrary } from '../load.ts';
import { nodePlatform } from './platform.ts';
import type { FileReport, TranslateOptions } from './translate/files.ts';

export * from '../common.ts';
export { listImporters } from '../convert.ts';
export { type DocumentOptions, translateDocument } from '../translate.ts';
export { runCommand } from './command.ts';
export { evaluate } from './evaluate/evaluate.ts';
export { type ImportOptions, importModel } from './import.ts';
export { cachedModel, fetchModel, modelDirectory } from './platform.ts';
export { type TrainOptions, type TrainReport, train } from './train.ts';
export type { FileReport, TranslateOptions };
/** Translates files and folders, as `foreword translate` does. */
export async function translateFiles(paths: readonly string[], options: TranslateOptions): Promise<FileReport[]> {
  return (await import('./translate/files.ts')).translateFiles(paths, options);
}
export const { load, loadInterpreter, interpret, describeModel, listModels } = createLibrary(nodePlatform);
/** The files of a starter, a folder or a URL. */
export const locateModel = nodePlatform.locate;
