// Says, in every view, when work is not safe in storage.

import { signal } from '@preact/signals';
import { OUTDATED } from '../database.ts';
import { onNews } from '../tabs.ts';
import { Problem } from '../ui/action.tsx';
import { counted } from '../ui/format.ts';
import { SaveWork } from './backup.tsx';
import { openWork, unsavedWorks } from './open-work.ts';

const state = signal('open');
onNews((news) => {
  if (news.kind === 'database' && state.peek() !== 'outdated') state.value = news.state;
});

export function StorageAlerts() {
  const work = openWork.value;
  return (
    <div class="storage-alerts">
      {state.value === 'blocked' && (
        <Problem>An older version of the app is open in another tab. Close or reload that tab to go on.</Problem>
      )}
      {state.value === 'outdated' && <Problem>{OUTDATED}</Problem>}
      {work?.saver.isRemoved.value && (
        <Problem>
          <p>{work.card.name} was removed in another tab. If you go on with it here, it is stored again.</p>
          <button type="button" onClick={() => work.saver.save()}>
            Keep it
          </button>
        </Problem>
      )}
      {unsavedWorks().map(({ card, saver }) => {
        const { starts, reason } = saver.unsaved.value!;
        const what = starts.size > 0 ? `${counted(starts.size, 'segment')} of ${card.name}` : card.name;
        return (
          <Problem key={card.id}>
            <p>
              {what} could not be stored. {reason} Until then, export before you leave.
            </p>
            <div class="row">
              <button type="button" onClick={() => saver.save()}>
                Try again
              </button>
              {state.value === 'open' && <SaveWork />}
            </div>
          </Problem>
        );
      })}
    </div>
  );
}
