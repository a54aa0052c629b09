// What kernels know of the device that they are built for.

import { type Tiles, USUAL_TILES } from './tiles.ts';
import { TUNED_TILES } from './tuned-tiles.ts';

/** A kernel that needs neither subgroups nor `halfOperands` runs on any device, whatever the other answers. */
export interface Capabilities {
  /**
   * A workgroup's invocations run side by side, so it pays to share a row or a tile among them through workgroup
   * memory. On a CPU they run one after another, and a barrier is slow.
   */
  readonly parallelLanes: boolean;
  /** The invocations in a workgroup of independent items. */
  readonly groupSize: number;
  /** The dot product of two pairs of 16-bit integers is one instruction. */
  readonly integerDot: boolean;
  /** In a `paired` kernel, the same operation on two neighbouring vectors is one instruction, in one register. */
  readonly pairedVectors: boolean;
  /** This many neighbouring lanes can exchange values with no barrier. It is 1 without subgroups. */
  readonly subgroupSize: number;
  /** A decoder's cached keys and values are f16. */
  readonly halfCache: boolean;
  /** Tiled products with packed weights stage their operands as f16. Sums are still f32. */
  readonly halfOperands: boolean;
  readonly tiles: Tiles;
}

export type Variant = 'hardware' | 'software';

const PORTABLE = { pairedVectors: false, subgroupSize: 1, halfCache: false, halfOperands: false, tiles: USUAL_TILES };

export const CAPABILITIES: Readonly<Record<Variant, Capabilities>> = {
  hardware: Object.freeze({ parallelLanes: true, groupSize: 128, integerDot: false, ...PORTABLE }),
  software: Object.freeze({ parallelLanes: false, groupSize: 64, integerDot: true, ...PORTABLE }),
};

/** The software variant on a CPU back end that has `pairedVectors`. */
export const PAIRED_CAPABILITIES: Capabilities = Object.freeze({ ...CAPABILITIES.software, pairedVectors: true });

type Extras = Pick<Capabilities, 'subgroupSize' | 'halfCache' | 'halfOperands'>;

const records = new Map<string, Capabilities>();

/** The hardware variant on one `kind` of adapter. Devices that are alike share the record, and so their kernels. */
export function hardwareCapabilities(kind: string, extras: Extras): Capabilities {
  const key = JSON.stringify([kind, extras]);
  const tiles = { ...USUAL_TILES, ...TUNED_TILES[kind] };
  if (!records.has(key)) records.set(key, Object.freeze({ ...CAPABILITIES.hardware, ...extras, tiles }));
  return records.get(key)!;
}
