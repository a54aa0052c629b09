import { anyWord, type Lexicon } from './lexicon.ts';

/** Spelt with commas below. Text with cedillas is read as the same. */
export const ro: Lexicon = {
  cardinals:
    'zero unu/un/una/o doi/două trei patru cinci șase șapte opt nouă zece unsprezece doisprezece/douăsprezece ' +
    'treisprezece paisprezece cincisprezece șaisprezece șaptesprezece optsprezece nouăsprezece',
  tens: 'douăzeci treizeci patruzeci cincizeci șaizeci șaptezeci optzeci nouăzeci',
  scales: { 'sută/sute': 2, 'mie/mii': 3, 'milion/milioane': 6, 'miliard/miliarde': 9 },
  joiners: 'și/de',
  // `nouă` and `mie` are also pronouns.
  unsure: true,
  ordinals: 'primul/prima doilea/doua treilea/treia patrulea/patra cincilea/cincea',
  months: 'ianuarie februarie martie aprilie mai iunie iulie august septembrie octombrie noiembrie decembrie',
  loose: { 'ambii/ambele/amândoi/dublu': [2], jumătate: [1, 2, 0.5, 6, 30, 50], 'deceniu/decenii/zeci': [10] },
  minus: 'minus',
  and: 'și',
  units: {
    dollar: 'dolari/dolar',
    canadianDollar: 'dolari_canadieni/dolar_canadian',
    australianDollar: 'dolari_australieni/dolar_australian',
    euro: 'euro',
    pound: 'lire/liră/livre',
    yen: 'yeni',
    franc: 'franci',
    percent: 'la_sută/procente',
    centimetre: 'centimetri',
    metre: 'metri/metru',
    kilometre: 'kilometri/kilometru',
    inch: 'inchi/țoli',
    foot: 'picioare',
    mile: 'mile',
    milligram: 'miligrame',
    gram: 'grame',
    kilogram: 'kilograme/kilogram',
    tonne: 'tone',
    litre: 'litri/litru',
    celsius: 'grade_Celsius/celsius',
    degree: 'grade',
    second: 'secunde',
    minute: 'minute',
    hour: 'ore/oră',
    day: 'zile/zi',
    week: 'săptămâni/săptămână',
    month: 'luni/lună',
    year: 'ani/an',
  },
  negation: {
    sure: anyWord('nu(?=[_-]\\p{L})(?!_(?:numai|doar)|[^,.]*_dec[aâî]t) n-\\p{L}+ niciodat[aă] nimeni'),
    possible: anyWord('nu nici\\p{L}* nimic'),
    implied: anyWord(
      'f[aă]r[aă] abia doar numai dec[aâî]t rar lips\\p{L}* refuz\\p{L}* evit\\p{L}* interzi\\p{L}*',
      'ne(?!ce|go|voi)\\p{L}{4,} non-?\\p{L}+ i(?:mpos|leg|nac|nca|nco[mnr]|nsuf|nut)\\p{L}+',
    ),
    conjunctions: 'și dar dacă pentru sau',
  },
};
