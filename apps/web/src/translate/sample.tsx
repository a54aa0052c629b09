// A short letter that a starter model can translate, one click from the first visit.

import { database } from '../database.ts';
import type { LanguagePair } from '../languages.ts';
import { ActionStatus, useAction } from '../ui/action.tsx';
import { desk } from '../workers.ts';
import { chooseSomeModel, modelsFor } from './model-offer.tsx';
import { openDocumentId } from './open-work.ts';

const LANGUAGES: LanguagePair = ['fr', 'en'];
const LETTER = `Merci pour ta lettre. Ma sœur a acheté une nouvelle voiture hier. Nous allons à la mer samedi.

Je ne sais pas si Paul peut venir avec nous. Ma sœur a acheté une nouvelle valise hier. N'oublie pas ton **parapluie**.

J'espère te voir bientôt.
`;

async function openSample(): Promise<void> {
  const known = (await (await database()).getAll('documents')).find(({ isSample }) => isSample);
  const { id } =
    known ?? (await desk('addDocument', [new File([LETTER], 'Sample.md'), { languages: LANGUAGES }, true]));
  chooseSomeModel(LANGUAGES);
  openDocumentId.value = id;
}

export function Sample() {
  const action = useAction();
  if (modelsFor(LANGUAGES).length === 0) return null;
  return (
    <div class="row sample">
      <button type="button" class="primary" onClick={() => action.run('Opening', openSample)}>
        Try a sample
      </button>
      <span class="muted small">French into English, with a small model that is already here</span>
      <ActionStatus action={action} />
    </div>
  );
}
