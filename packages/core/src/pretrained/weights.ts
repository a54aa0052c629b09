// Finds and reads a checkpoint's weights: safetensors if it has them, else PyTorch's; whole or in shards.

import { z } from 'zod';
import { ModelError } from '../errors.ts';
import { HEAD_BYTES, locateTensors } from '../model/safetensors.ts';
import { type Pretrained, readPretrainedJson, type SeekableFile, seekable } from './pretrained.ts';
import { type CheckpointTensor, ELEMENT_TYPES, type PretrainedTensor, stridedTensor } from './tensor.ts';
import { openTorchWeights } from './torch.ts';

const READERS = { 'model.safetensors': openSafetensors, 'pytorch_model.bin': openTorchWeights };
const GIT_LFS_POINTER = 'version https://git-lfs';
const indexSchema = z.object({ weight_map: z.record(z.string(), z.string()) });

/** Reads the files whole. */
export async function readPretrainedWeights(pretrained: Pretrained): Promise<Map<string, PretrainedTensor>> {
  const { name, files } = pretrained;
  const tensors = new Map<string, PretrainedTensor>();
  for (const [key, tensor] of await openPretrainedWeights({ name, files, read: (file) => pretrained.read(file) })) {
    tensors.set(key, await tensor.read());
  }
  return tensors;
}

/** Reads only the names and shapes. */
export async function openPretrainedWeights(pretrained: Pretrained): Promise<Map<string, CheckpointTensor>> {
  for (const [whole, open] of Object.entries(READERS)) {
    const files = await weightFiles(pretrained, whole);
    if (!files) continue;
    const tensors = new Map<string, CheckpointTensor>();
    for (const file of files) {
      const opened = (await pretrained.open?.(file)) ?? seekable(await pretrained.read(file));
      const head = await opened.read(0, Math.min(opened.size, HEAD_BYTES));
      try {
        for (const [name, tensor] of await open(opened, head)) tensors.set(name, tensor);
      } catch (cause) {
        if (!(cause instanceof ModelError)) throw cause;
        const isPointer = new TextDecoder().decode(head.subarray(0, GIT_LFS_POINTER.length)) === GIT_LFS_POINTER;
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

async function openSafetensors(file: SeekableFile, head: Uint8Array): Promise<Map<string, CheckpointTensor>> {
  const located = locateTensors(head, file.size, ELEMENT_TYPES);
  return new Map(Array.from(located, ([name, layout]) => [name, stridedTensor(name, file, layout)]));
}
