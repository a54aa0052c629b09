// The limit that bounds one input's time and memory, however short its sentences are.

import { InputError } from '../errors.ts';

/** Some fifty pages. */
const MAX_CHARACTERS = 100_000;

/** Call it before tokenising. `what` names the text in the message. */
export function refuseLongInput({ length }: string, what = 'line'): void {
  if (length > MAX_CHARACTERS) {
    throw new InputError(`The ${what} has ${length} characters, and the limit is ${MAX_CHARACTERS}.`);
  }
}
