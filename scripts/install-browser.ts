// Makes sure that the tests have a browser.
import { installBrowser } from './lib/browser.ts';
import { say } from './lib/steps.js';

if (!(await installBrowser())) {
  say('install Chromium or Chrome, or set FOREWORD_BROWSER to its path.');
  process.exitCode = 1;
}
