// The checkpoints that `foreword import` can turn into translation models, by their `model_type`.

import type { Importer } from '@foreword/core';
import { m2m100Importer } from './m2m100.ts';
import { marianImporter } from './marian.ts';
import { t5Importer } from './t5.ts';

export const importers: Record<string, Importer> = { marian: marianImporter, m2m_100: m2m100Importer, t5: t5Importer };
