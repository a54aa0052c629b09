// The checkpoints that `foreword import` can turn into translation models, by their `model_type`.

import type { Importer } from '@foreword/core';
import { marianImporter } from './marian.ts';
import { t5Importer } from './t5.ts';

export const importers: Record<string, Importer> = { marian: marianImporter, t5: t5Importer };
