// The studies plugin: the papers' comparisons, built on the public entries of the other plugins. It has no models.

import { API_VERSION, definePlugin, ModelError } from '@foreword/core';
import { comparePolicies } from './policies/command.ts';
import { compareSupertags } from './supertags/command.ts';
import { randomTags } from './supertags/random-tags.ts';
import { compareVerbs } from './verbs/command.ts';

export default definePlugin({
  name: 'studies',
  apiVersion: API_VERSION,
  description: "Repeats the papers' comparisons",
  load: () => Promise.reject(new ModelError('The studies plugin has commands, but no models.')),
  commands: {
    'compare-verbs': compareVerbs,
    'compare-supertags': compareSupertags,
    'random-tags': randomTags,
    'compare-policies': comparePolicies,
  },
});
