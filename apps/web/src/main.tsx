import '@fontsource-variable/inter/wght.css';
import '@fontsource-variable/source-serif-4/wght.css';
import './styles/base.css';
import './styles/controls.css';
import './styles/start.css';
import './styles/editor.css';
import './styles/segments.css';
import './styles/assistance.css';
import './styles/dialogs.css';
import './styles/results.css';
import './styles/models.css';
import './styles/captions.css';
import './styles/speech.css';
import { render } from 'preact';
import { App } from './app.tsx';
import { findAdapter } from './models/adapter.tsx';
import { refreshModels } from './models/catalogue.ts';
import { keepFocusNear } from './ui/focus.ts';

// A file dropped beside its target would otherwise replace the page.
for (const type of ['dragover', 'drop'] as const) {
  addEventListener(type, (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault());
}
keepFocusNear();
void findAdapter();
void refreshModels();
render(<App />, document.getElementById('app')!);
