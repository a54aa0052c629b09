// The paper's Tables III to V and Figures 3 and 4, from what each system did on one test set.

import { type Bin, binName, compare, LENGTHS, type Outcome, ofLength, summarise } from '@foreword/inmt/evaluate';
import type { Section } from './report.ts';

export interface System {
  name: string;
  outcomes: Outcome[];
  /** From a corrected word to the whole completion. */
  milliseconds?: number;
}

interface About {
  testSet: string;
  adapter: string;
  /** Of the references' tags. */
  origin: string;
}

/** Positions past this, which few sentences reach, are left out of Figure 4. */
const LAST_POSITION = 50;

const lengthName = ([first, last]: Bin) => (Number.isFinite(last) ? `${first}-${last}` : `${first}+`);

/** The first system is the baseline. */
export function sectionsOf(systems: readonly System[], { testSet, adapter, origin }: About): Section[] {
  const [baseline, ...tagged] = systems as [System, System, ...System[]];
  const metrics = new Map(systems.map((system) => [system, summarise(system.outcomes)]));
  const bins = LENGTHS.filter((bin) => ofLength(baseline.outcomes, bin).length > 0);
  const binColumns = bins.map((bin) => `${lengthName(bin)} (n=${ofLength(baseline.outcomes, bin).length})`);
  const byLength = (system: System, measure: string) =>
    bins.map((bin) => metrics.get(system)![`${measure}_length_${binName(bin)}`]);
  const rows = (some: readonly System[], values: (system: System) => (number | undefined)[]) =>
    some.map((system) => ({ name: system.name, values: values(system) }));
  const pValue = (system: System, measure: string, bin?: Bin) => {
    const [own, other] = [system, baseline].map(({ outcomes }) => (bin ? ofLength(outcomes, bin) : outcomes));
    return system === baseline ? undefined : compare(own!, other!, [measure])[`${measure}_p_value`];
  };
  const tested = (...measures: string[]) => ({
    columns: measures.flatMap((measure) => [measure.toUpperCase(), 'gain', 'p']),
    values: (system: System) =>
      measures.flatMap((measure) => {
        const [own, other] = [system, baseline].map((one) => metrics.get(one)![measure]!);
        const gain = measure.endsWith('sr') ? other! - own! : own! - other!;
        return [own, system === baseline ? undefined : gain, pValue(system, measure)];
      }),
  });
  const quality = tested('bleu', 'chrf');
  const effort = tested(...['wpa', 'wsr', 'ksr'].filter((measure) => measure in metrics.get(baseline)!));
  const timed = systems.filter(({ milliseconds }) => milliseconds !== undefined);

  const sections: Omit<Section, 'testSet'>[] = [
    {
      title: `Table III: translation of ${baseline.outcomes.length} sentences`,
      columns: quality.columns,
      rows: [...rows([baseline], quality.values), { name: 'with tags', values: quality.values(tagged[0]) }],
    },
    { title: 'Table IV: the simulated translator', columns: effort.columns, rows: rows(systems, effort.values) },
    {
      title: `Table V: % of corrected words with a wrong tag, by length (the reference's tags are ${origin})`,
      columns: ['all', ...binColumns],
      rows: rows(tagged, (system) => [metrics.get(system)!.wrong_tags, ...byLength(system, 'wrong_tags')]),
    },
    ...['wsr', 'wpa'].map((measure) => ({
      title: `Figure 3: ${measure.toUpperCase()} by length`,
      columns: binColumns,
      rows: rows(systems, (system) => byLength(system, measure)),
      axis: 'words in the reference',
    })),
    {
      title: 'Significance of WPA by length',
      columns: bins.map((bin) => `p ${lengthName(bin)}`),
      rows: rows(tagged, (system) => bins.map((bin) => pValue(system, 'wpa', bin))),
    },
    ...bins.map((bin) => ({
      title: `Figure 4: % of sentences of ${lengthName(bin)} words that need a correction at each position`,
      columns: wrongByPosition(baseline, bin).map((_, position) => `${position + 1}`),
      rows: rows(systems, (system) => wrongByPosition(system, bin)),
      axis: 'position',
    })),
    {
      title: `From a correction to the whole completion, on ${adapter}`,
      columns: ['mean ms', 'over the baseline'],
      rows: rows(timed, ({ milliseconds }) => [
        milliseconds,
        baseline.milliseconds && milliseconds! / baseline.milliseconds,
      ]),
    },
  ];
  return sections.filter((section) => section.rows.length > 0).map((section) => ({ testSet, ...section }));
}

/** As in the paper, sentences that end sooner count too, so the curves fall. */
function wrongByPosition({ outcomes }: System, bin: Bin): number[] {
  const sentences = ofLength(outcomes, bin).map(({ effort }) => effort!.words.slice(0, LAST_POSITION));
  const length = sentences.reduce((longest, words) => Math.max(longest, words.length), 0);
  const wrongAt = (position: number) => sentences.filter((words) => words[position]?.predicted === false).length;
  return Array.from({ length }, (_, position) => (100 * wrongAt(position)) / sentences.length);
}
