// Small settings that outlive the page.

import { type Signal, signal } from '@preact/signals';

/** Where storage is blocked or full, the value lasts as long as the page. */
export function stored<T>(name: string, initial: T): Signal<T> {
  const key = `foreword.${name}`;
  const setting = signal(initial);
  try {
    setting.value = JSON.parse(localStorage.getItem(key) ?? 'null') ?? initial;
  } catch {}
  setting.subscribe((value) => {
    try {
      localStorage.setItem(key, JSON.stringify(value));
    } catch {}
  });
  return setting;
}
