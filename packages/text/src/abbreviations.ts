// Words whose full stop does not end a sentence, by language. Initials and the like need no list.

function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.split(' '));
}

/** Titles and Latin, which turn up in text of any language. */
export const COMMON_ABBREVIATIONS = wordSet('Mr Mrs Ms Dr Drs Prof St Mt vs cf Cf');

/** These end a sentence unless a number follows. */
export const BEFORE_NUMBERS = wordSet(
  'no nos nr núm art arts pp pág págs vol fig chap ch cap sec para tel tél tab ex env approx ca ' +
    'jan janv feb févr mar apr avr jun jul juil aug sep sept oct okt nov dec déc dez rs',
);

/** These may end a sentence, but not if lower case follows. */
export const BEFORE_LOWER_CASE = wordSet(
  'etc usw inc co corp ltd bros dept est approx ca env min max sec hr hrs mins oz lb lbs sq ft al ave jr sr ' +
    'jan feb apr aug sept oct nov dec mio mrd',
);

/** Abbreviations that are ordinary words once they have lost their capital. */
export const WORDS_IN_LOWER_CASE = wordSet('me hon');

const BY_LANGUAGE = {
  en: wordSet('Messrs Rev Hon Gen Col Maj Capt Lt Sgt Cpl Adm Gov Sen Rep Pres Supt Det Insp Fr Ft Sr Jr viz incl'),
  fr: wordSet('MM Mme Mmes Mlle Mlles Me Mgr Pr Ste av apr bd boul éd resp ex c.-à-d'),
  de: wordSet(
    'Hr Hrn Fr Frl Dipl Ing Nr Abs Abb Bd Str Mio Mrd Tsd Jh bzw ca vgl Vgl ggf evtl inkl exkl zzgl sog bspw ' +
      'geb gest gem lt med rer nat phil jur engl franz lat allg insb bzgl',
  ),
  es: wordSet('Sr Sra Srta Sres Sras Dra Dña Ud Uds Vd Vds Lic Ing Gral Sto Sta Avda Av Excmo Excma EE ej aprox'),
  hi: wordSet('डॉ डा प्रो श्री सं पं मो कु स्व रु ई ए बी सी डी एफ जी एच आई जे के एल एम एन ओ पी आर एस टी यू वी'),
};
export const ABBREVIATIONS = new Map(Object.entries(BY_LANGUAGE));

/** Languages that write an ordinal number with a full stop: `am 3. Mai`. */
export const DOTTED_ORDINALS = wordSet('de da no nb nn fi et lv cs sk pl hu sl hr sr tr is');
