// The Translate view: the editor if a document is open, and otherwise the way to one.

import { ActionStatus } from '../ui/action.tsx';
import { Editor } from './editor.tsx';
import { opening, openWork } from './open-work.ts';
import { Start } from './start.tsx';

export function Translate() {
  const work = openWork.value;
  if (work) return <Editor key={work.card.id} work={work} />;
  return (
    <>
      <div class="banner">
        <ActionStatus action={opening} />
      </div>
      {!opening.isRunning && <Start />}
    </>
  );
}
