// The page's two workers. The desk is apart from the engine so that a busy GPU never holds up a file or a match.

import type { DeskTasks } from './desk/worker.ts';
import type { EngineTasks } from './engine/worker.ts';
import { connect } from './jobs.ts';

export const engine = connect<EngineTasks>(
  () => new Worker(new URL('./engine/worker.ts', import.meta.url), { type: 'module', name: 'engine' }),
);

export const desk = connect<DeskTasks>(
  () => new Worker(new URL('./desk/worker.ts', import.meta.url), { type: 'module', name: 'desk' }),
);
