// Currencies, percentages and units of measure, by their symbols and by their names in a language.

import { folded, lexiconOf, perLanguage } from '../languages/index.ts';
import { Phrases } from './phrases.ts';

/** The first symbol of each is the one that a repair writes. */
const CURRENCIES: Record<string, string> = {
  dollar: '$/usd/us$',
  canadianDollar: 'CA$/c$/can$/cad/$ca/$_ca/$can/$_can/$_cad',
  australianDollar: 'A$/au$/aud/$au/$_au/$_aud',
  hongKongDollar: 'HK$/hkd/$hk/$_hk',
  newZealandDollar: 'NZ$/nzd/$nz/$_nz',
  singaporeDollar: 'S$/sgd',
  real: 'R$/brl',
  euro: '€/eur',
  pound: '£/gbp',
  yen: '¥/￥/jpy',
  yuan: 'CNY/¥/rmb',
  franc: 'CHF',
  rupee: '₹/inr/rs/rs.',
  peso: '$/mxn',
  won: '₩/krw',
  rouble: '₽/rub',
};
const MEASURES: Record<string, string> = {
  percent: '%',
  permille: '‰',
  millimetre: 'mm',
  centimetre: 'cm',
  metre: 'm/m2/m3',
  kilometre: 'km/km2',
  foot: 'ft',
  mile: 'mi/mph',
  microgram: 'µg/μg/mcg',
  milligram: 'mg',
  gram: 'g',
  kilogram: 'kg',
  pound: 'lb/lbs',
  ounce: 'oz',
  tonne: 't',
  millilitre: 'ml',
  centilitre: 'cl',
  litre: 'l',
  celsius: '°C/°_c/℃/ºc',
  fahrenheit: '°F/°_f/℉/ºf',
  degree: '°',
  kilobyte: 'kB',
  megabyte: 'MB',
  gigabyte: 'GB',
  terabyte: 'TB',
  volt: 'V',
  watt: 'W',
  kilowatt: 'kW',
  kilowattHour: 'kWh',
  hertz: 'Hz',
  megahertz: 'MHz',
  gigahertz: 'GHz',
  millisecond: 'ms',
  minute: 'min',
  hour: 'h',
};

/** Units that sound translations often leave out, as in `aged 12`, or put in. Only a change of one is a fault. */
const OMISSIBLE = new Set('second minute hour day week month year degree volt watt'.split(' '));
/** A temperature may be given with or without its scale. */
const TEMPERATURES = ['celsius', 'fahrenheit'];

export interface Unit {
  /** All that it may mean. */
  meanings: string[];
  isSymbol: boolean;
}

export const isCurrency = ({ meanings }: Unit): boolean => meanings[0]! in CURRENCIES;
export const isOmissible = ({ meanings }: Unit): boolean => OMISSIBLE.has(meanings[0]!);

export function unitsAgree(a: Unit, b: Unit): boolean {
  const isScaleOf = (one: Unit, other: Unit) =>
    one.meanings[0] === 'degree' && TEMPERATURES.includes(other.meanings[0]!);
  return a.meanings.some((meaning) => b.meanings.includes(meaning)) || isScaleOf(a, b) || isScaleOf(b, a);
}

export const unitsOf = perLanguage((language) => {
  const units = new Map<string, Unit>();
  for (const table of [CURRENCIES, MEASURES, lexiconOf(language).units]) {
    for (const [meaning, forms] of Object.entries(table)) {
      for (const form of folded(forms).split('/')) {
        const { meanings = [], isSymbol = table === CURRENCIES || table === MEASURES } = units.get(form) ?? {};
        units.set(form, { meanings: [...meanings, meaning], isSymbol });
      }
    }
  }
  return new Phrases(units);
});

export const currencySymbols = new Phrases(
  new Map(
    Object.values(CURRENCIES).flatMap((forms) =>
      folded(forms)
        .split('/')
        .map((form) => [form, form]),
    ),
  ),
);

/** Its name in the language, or else its symbol. */
export function nameOf({ meanings: [meaning] }: Unit, language: string): string | undefined {
  const forms = lexiconOf(language).units[meaning!] ?? CURRENCIES[meaning!] ?? MEASURES[meaning!];
  return forms?.split('/')[0]?.replaceAll('_', ' ');
}

/** Whether the language's own names for it are known, so that not finding one means that it is not there. */
export function isNamedIn({ meanings }: Unit, language: string): boolean {
  const { units, negation } = lexiconOf(language);
  const hasFullLexicon = negation !== undefined;
  return hasFullLexicon || meanings.some((meaning) => meaning in units);
}
