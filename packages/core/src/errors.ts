// The errors that are meant for users. Anything else that is thrown is a bug, and deserves a stack.

/** A problem whose message names the cause and can be shown as it is. */
export class ForewordError extends Error {
  override name = 'ForewordError';
}

/** One input cannot be handled, such as a line past a stated limit. Other inputs still can. */
export class InputError extends ForewordError {
  override name = 'InputError';
}

/** A model is missing, damaged, or not one that this version can run. */
export class ModelError extends ForewordError {
  override name = 'ModelError';
}

/** `loadDependency` was given a name that no starter model has. */
export class NoSuchStarterError extends ModelError {}

/** A checkpoint cannot be imported without being told its languages. */
export class UnnamedLanguagesError extends ModelError {}

/** No adapter, a validation error, lack of memory or a lost device. */
export class GpuError extends ForewordError {
  override name = 'GpuError';
}

/** The message of anything that was thrown. */
export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}
