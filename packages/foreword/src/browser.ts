// How a page or a worker finds its GPU, models and assets.

import { download, Gpu, GpuError, type ModelFolder, urlFolder } from '@foreword/core';
import type { Platform } from './host.ts';
import { starterNames } from './starters.ts';

export const browserPlatform: Platform = {
  async openGpu(options) {
    if (!navigator.gpu) {
      throw new GpuError(
        'This page has no WebGPU. Use a browser that has it, and serve the page by HTTPS or on localhost.',
      );
    }
    return Gpu.open(navigator.gpu, options);
  },
  locate(source) {
    const isStarter = typeof source === 'string' && starterNames.includes(source);
    return isStarter ? starterFolder(source) : urlFolder(new URL(source, location.href));
  },
  readAsset: (url, signal) => download(url, Number.POSITIVE_INFINITY, signal),
};

function starterFolder(name: string): ModelFolder {
  return {
    name,
    // Vite recognises exactly this form of `new URL`, and copies the files that it could name.
    read: (file, maxBytes, signal) => download(new URL(`../models/${name}/${file}`, import.meta.url), maxBytes, signal),
  };
}
