// A view whose script is fetched when it is first shown.

import { signal } from '@preact/signals';
import type { FunctionComponent } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { Action, ActionStatus } from './action.tsx';

export function lazy(load: () => Promise<FunctionComponent>): FunctionComponent {
  const view = signal<FunctionComponent>();
  const action = new Action();
  async function fetchView(): Promise<void> {
    view.value = (await action.run('Loading', load)) ?? view.value;
  }
  return function Lazy() {
    useLayoutEffect(() => void (view.peek() || fetchView()), []);
    if (view.value) return <view.value />;
    return (
      <div class="banner">
        <ActionStatus action={action}>Reload the page to try again.</ActionStatus>
      </div>
    );
  };
}
