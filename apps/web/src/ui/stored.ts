// Small settings that outlive the page.

import { type Signal, signal } from '@preact/signals';

const keyOf = (name: string) => `foreword.${name}`;

/**
 * Where storage is blocked or full, the value lasts as long as the page. With `perTab`, each tab keeps its own through
 * a reload, and a new tab starts from the latest.
 */
export function stored<T>(name: string, initial: T, { perTab = false } = {}): Signal<T> {
  const key = keyOf(name);
  const setting = signal(initial);
  try {
    setting.value =
      JSON.parse((perTab && sessionStorage.getItem(key)) || localStorage.getItem(key) || 'null') ?? initial;
  } catch {}
  setting.subscribe((value) => {
    try {
      if (perTab) sessionStorage.setItem(key, JSON.stringify(value));
      localStorage.setItem(key, JSON.stringify(value));
    } catch {}
  });
  return setting;
}

export function forget(name: string): void {
  try {
    localStorage.removeItem(keyOf(name));
  } catch {}
}
