// The frame around the views. The view is in the URL's fragment, so any static host can serve them all.

import { signal } from '@preact/signals';
import { useEffect } from 'preact/hooks';
import { AdapterBadge, NoDevice } from './models/adapter.tsx';
import { StorageAlerts } from './translate/storage-alerts.tsx';
import { Translate } from './translate/translate.tsx';
import { lazy } from './ui/lazy.tsx';
import { stored } from './ui/stored.ts';

const VIEWS = [
  { hash: '#translate', label: 'Translate', View: Translate },
  { hash: '#listen', label: 'Listen', View: lazy(async () => (await import('./listen/listen.tsx')).Listen) },
  { hash: '#captions', label: 'Captions', View: lazy(async () => (await import('./captions/captions.tsx')).Captions) },
  { hash: '#explore', label: 'Explore', View: lazy(async () => (await import('./explore/explore.tsx')).Explore) },
  { hash: '#models', label: 'Models', View: lazy(async () => (await import('./models/models.tsx')).Models) },
];

// The editor goes back to its own place.
history.scrollRestoration = 'manual';
const hash = signal(location.hash);
addEventListener('hashchange', () => {
  hash.value = location.hash;
  scrollTo(0, 0);
});

/** Empty for the system's. */
const theme = stored('theme', '');
theme.subscribe((chosen) => {
  document.documentElement.dataset.theme = chosen;
});

function switchTheme(): void {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const next = (theme.value || system) === 'dark' ? 'light' : 'dark';
  theme.value = next === system ? '' : next;
}

export function App() {
  const current = VIEWS.find((view) => view.hash === hash.value) ?? VIEWS[0]!;
  useEffect(() => {
    document.title = `${current.label} · Foreword`;
  }, [current]);
  return (
    <>
      <header class="masthead">
        <p class="wordmark" translate={false}>
          Fore<span>word</span>
        </p>
        <nav aria-label="Views">
          {VIEWS.map((view) => (
            <a key={view.hash} href={view.hash} aria-current={view === current ? 'page' : undefined}>
              {view.label}
            </a>
          ))}
        </nav>
        <AdapterBadge />
        <button type="button" class="quiet theme" aria-label="Switch between light and dark" onClick={switchTheme}>
          <svg viewBox="0 0 20 20" aria-hidden="true">
            <circle cx="10" cy="10" r="7" fill="none" stroke="currentColor" stroke-width="1.5" />
            <path d="M10 3a7 7 0 0 1 0 14z" fill="currentColor" />
          </svg>
        </button>
      </header>
      <main>
        <StorageAlerts />
        <NoDevice />
        <current.View />
      </main>
    </>
  );
}
