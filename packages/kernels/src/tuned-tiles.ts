// Written by `npm run bench:gpu`: for each kind of adapter, the tiles that beat the usual ones there.

import type { Tiles } from './tiles.ts';

export const TUNED_TILES: Readonly<Record<string, Partial<Tiles>>> = {};
