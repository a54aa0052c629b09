// Drives the built app in a Chromium that has no WebGPU, unless a test asks for it.

import { afterAll, afterEach, beforeAll, describe, expect } from 'vitest';
import { captionTests } from './captions.ts';
import { editorTests } from './editor.ts';
import { fileTests } from './editor-files.ts';
import { sessionTests } from './editor-session.ts';
import { storageTests } from './editor-storage.ts';
import { typingTests } from './editor-typing.ts';
import { frameTests } from './frame.ts';
import { openSite } from './site.ts';
import { viewTests } from './views.ts';

let site: Awaited<ReturnType<typeof openSite>>;
const pages = [];

async function visit(...view) {
  pages.push(await site.visit(...view));
  return pages.at(-1);
}

beforeAll(async () => {
  site = await openSite();
});

afterEach(async () => {
  site.state.isDown = false;
  const visited = pages.splice(0);
  for (const page of visited) await page.context().close();
  expect(visited.flatMap(({ errors }) => errors)).toEqual([]);
});

afterAll(() => site?.close());

describe('the editor', () => editorTests(visit, () => site));
describe('typing', () => typingTests(visit));
describe('files', () => fileTests(visit));
describe('storage', () => storageTests(visit, () => site));
describe('a session', () => sessionTests(visit));
describe('the frame', () => frameTests(visit, () => site));
describe('the captions', () => captionTests(visit));
describe('the views', () => viewTests(visit, () => site));
