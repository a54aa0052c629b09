// `npm start -- <arguments>`: does any set-up that is missing, then becomes the `foreword` command.
import { pathToFileURL } from 'node:url';
import { CLI, prepareBuild } from './lib/prepare.js';

await prepareBuild();
// npm runs scripts from the repository root, but the user's paths are relative to where they typed the command.
process.chdir(process.env.INIT_CWD ?? '.');
await import(pathToFileURL(CLI).href);
