// Frees large buffers early. One that lived through a load is collected only by a full collection, which may never come.

/** Buffers that nothing holds but the weights that were read from them. */
const unshared = new WeakSet<ArrayBufferLike>();

export function markUnshared({ buffer, byteLength }: ArrayBufferView): void {
  if (byteLength === buffer.byteLength) unshared.add(buffer);
}

/** Its memory moves to a new object, which the next minor collection takes. Other buffers are left alone. */
export function freeIfUnshared(buffer: ArrayBufferLike): void {
  if (unshared.delete(buffer)) structuredClone(buffer, { transfer: [buffer as ArrayBuffer] });
}
