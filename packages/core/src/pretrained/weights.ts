// Finds and reads a checkpoint's weights: safetensors if it has them, else PyTorch's; whole or in shards.

import { z } from 'zod';
import { ModelError } from '../errors.ts';
import { splitSafetensors } from '../model/safetensors.ts';
import { type Pretrained, readPretrainedJson } from './pretrained.ts';
import { ELEMENT_TYPES, floatsOf, type PretrainedTensor } from './tensor.ts';
import { readTorchWeights } from './torch.ts';

const READERS = { 'model.safetensors': readSafetensorsWeights, 'pytorch_model.bin': readTorchWeights };
const GIT_LFS_POINTER = 'version https://git-lfs';
const indexSchema = z.object({ weight_map: z.record(z.string(), z.string()) });

export async function readPretrainedWeights(pretrained: Pretrained): Promise<Map<string, PretrainedTensor>> {
  for (const [whole, read] of Object.entries(READERS)) {
    const files = await weightFiles(pretrained, whole);
    if (!files) continue;
    const tensors = new Map<string, PretrainedTensor>();
    for (const file of files) {
      const bytes = await pretrained.read(file);
      try {
        for (const [name, tensor] of read(bytes)) tensors.set(name, tensor);
      } catch (cause) {
        if (!(cause instanceof ModelError)) throw cause;
        const isPointer = new TextDecoder().decode(bytes.subarray(0, GIT_LFS_POINTER.length)) === GIT_LFS_POINTER;
        const reason = isPointer ? 'It is only a Git LFS pointer. Run `git lfs pull` there.' : cause.message;
        throw new ModelError(`${file} cannot be read. ${reason}`, { cause });
      }
    }
    return tensors;
  }
  throw new ModelError(`it has neither ${Object.keys(READERS).join(' nor ')}.`);
}

async function weightFiles(pretrained: Pretrained, whole: string): Promise<Iterable<string> | undefined> {
  const index = `${whole}.index.json`;
  if (pretrained.files.includes(whole)) return [whole];
  if (!pretrained.files.includes(index)) return undefined;
  return new Set(Object.values((await readPretrainedJson(pretrained, index, indexSchema)).weight_map));
}

function readSafetensorsWeights(file: Uint8Array): Map<string, PretrainedTensor> {
  return new Map(
    Array.from(splitSafetensors(file, ELEMENT_TYPES), ([name, { dtype, shape, bytes }]) => [
      name,
      { shape, values: () => floatsOf(name, dtype, bytes) },
    ]),
  );
}
