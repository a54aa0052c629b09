// What the spelling of one lower-cased German word tells: whether it may be a verb, and its infinitive.

import { AUXILIARIES, STRONG_VERBS } from './irregular.ts';

export function wordSet(words: string): Set<string> {
  return new Set(words.trim().split(/\s+/));
}

const SEPARABLE =
  'ab|an|auf|aus|auseinander|bei|bereit|dar|davon|dazu|durch|ein|entgegen|fern|fest|fort|frei|gegenüber|gleich|' +
  'gut|heim|her|hin|(?:her|hin|vor)(?:ab|an|auf|aus|bei|ein|über|um|unter|vor|weg|zu)|hinter|hoch|kaputt|kennen|klar|' +
  'leid|los|mit|nach|nahe|nieder|offen|rein|raus|runter|sicher|statt|stand|still|teil|über|überein|um|unter|voll|vor|' +
  'wahr|weg|weh|weiter|wider|wieder|zu|zurecht|zurück|zusammen|aufrecht|zustande|zugrunde|zugute';
const INSEPARABLE = 'be|ent|er|ge|miss|ver|zer';
const ONLY_PREFIXES = new RegExp(`^(?:${SEPARABLE}|${INSEPARABLE}){1,3}$`);
const PARTICIPLE_MARK = new RegExp(`^((?:${SEPARABLE}){0,2})ge(?=.*[aeiouäöüy].*t$)`);
const ZU_INFIX = new RegExp(`^((?:${SEPARABLE}){1,2})zu(?!rück|sammen|recht)(?=.*[aeiouäöü].*(?:en|eln|ern)$|tun$)`);
/** Weak verbs that begin with ge- in every form. */
const GE_STEM =
  /^ge(?:hör|horch|fährd|nehmig|nüg|stalt|statt|währ|wöhn|lang|bühr|wicht|nerier|ißel|h[ts]|ling|nieß|winn)/;
/** Forms that the rules would trace to the wrong verb. */
const EXCEPTIONS = new Map(
  Object.entries({
    verabschieden: 'verabschieden',
    geraten: 'geraten',
    gelangen: 'gelangen',
    ausgestattet: 'ausstatten',
  }),
);

const auxiliaries = new Map<string, string>();
for (const line of AUXILIARIES.trim().split('\n')) {
  const forms = line.split(' ');
  for (const form of forms) auxiliaries.set(form, forms[0]!);
}

/** Forms that stand alone or after any prefix, and participles, which need a prefix. */
const strongForms = new Map<string, string>();
const strongParticiples = new Map<string, string>();
for (const entry of STRONG_VERBS.split(',')) {
  const [infinitive = '', preterite = '', participle = '', ...others] = entry.trim().split(' ');
  const plural = preterite.endsWith('e') ? `${preterite}n` : `${preterite}en`;
  const seconds = others.filter((form) => /[^s]t$/.test(form)).map((form) => form.replace(/t$/, 'st'));
  for (const form of [infinitive, preterite, plural, ...others, ...seconds]) strongForms.set(form, infinitive);
  const hasPrefix = /^(?:be(?!iß|rg)|emp|ge(?!ben|hen|lten)|miss|ver)/.test(infinitive);
  (hasPrefix ? strongForms : strongParticiples).set(participle, infinitive);
}

/** Adverbs, pronouns, numbers and adjectives that are spelt like verb forms and can end a clause. */
const NOT_VERBS = wordSet(`
  allen anderen andern ansonsten außen beiden daneben dagegen dahinten dazwischen deinen denen den deren dessen
  deswegen diesen draußen drinnen drüben eben einen entgegen gegen gestern golden hingegen hinten ihnen
  ihren indessen innen inzwischen jeden jenen keinen meinetwegen mitten modern morgen neben nüchtern oben offen
  schüchtern seinen selten sieben soeben sondern stattdessen trocken übermorgen unseren unten vielen vorgestern
  vorhanden wegen wen wessen willkommen vollkommen zehn zufrieden zugegen zusammen beisammen zwischen intern extern
  gern fern insofern inwiefern albern eigen einverstanden zuschulden vonnöten einzeln verschieden meisten ersten
  zweiten dritten letzten nächsten neuen alten großen kleinen guten einigen solchen welchen wenigen abhanden zugunsten
  vonstatten ungern umstritten gleichermaßen einigermaßen willen
  absolut acht akut alt bekannt bereit bewusst breit bunt damit derzeit dicht direkt dort echt elegant erneut erst
  ernst exakt explizit fast fest fett fit fort gerecht gesamt glatt gut halt hart insgesamt jederzeit jetzt kalt kaputt
  komplett konkret korrekt laut leicht längst meist mindest mit nackt nett nicht oft perfekt privat recht rot sanft satt
  schlecht schlicht seit selbst sofort somit sonst soweit spät statt strikt tot überhaupt umsonst verrückt vielleicht
  weit weltweit wert zuerst zuletzt zumindest zunächst zurecht zurzeit zweit dritt demnächst gefeit höchst äußerst
  hundert separat adäquat obsolet intakt abstrakt robust suspekt defekt diskret aufrecht zutiefst berühmt beliebt
  womit hiermit mitsamt samt feucht müde gerade heute bitte gute alle ohne gerne lange eine keine meine
  seine ihre diese jene viele andere beide solche welche zustande zugute zugrunde infrage schade böse leise nahe
  inne vorne alleine sowie wie die sie nie je erste zweite dritte letzte nächste beste danke imstande irre zuliebe
`);
const ADJECTIVE =
  /^un(?!ter)|(?:haft|wert|gerecht|bereit|weit|[^aeiouäöü]ant|[^aeiouäöü]ent|end)$|(?:isch|sam|bar|los|[^gsch]lich|sten)e?n$|[^aeiouäöü]sten$/;
/** Verbs that `ADJECTIVE` would take. */
const LIKE_ADJECTIVES =
  /(?:leisten|kosten|lasten|rüsten|testen|fristen|trösten|mischen|wischen|fischen|(?:wirk|mög|deut|fent|heim|herr)lichen|einbaren|fenbaren|plant|dient|ahnt)$/;

export function isAuxiliary(word: string): boolean {
  return auxiliaries.has(word);
}

function strongInfinitive(word: string): string | undefined {
  for (let cut = 0; cut < word.length - 2; cut++) {
    const [prefix, base] = [word.slice(0, cut), word.slice(cut)];
    const participle = cut > 0 ? strongParticiples.get(base) : undefined;
    const form = strongForms.get(base);
    if ((participle ?? form) === undefined || (cut > 0 && !ONLY_PREFIXES.test(prefix))) continue;
    // The ge- of gelegen marks a participle; belegen and vorlegen are weak infinitives.
    if (participle && prefix.endsWith('ge')) return prefix.slice(0, -2) + participle;
    if (form) return prefix + form;
    if (base !== 'legen' && base !== 'beten') return prefix + participle;
  }
  return undefined;
}

/**
 * `nonFinite` forms are infinitives and participles, or spelt like them. A `firstPerson` form is a verb only
 * if its subject is "ich", since many other words end in -e.
 */
export function formOf(word: string): 'nonFinite' | 'finite' | 'firstPerson' | undefined {
  if (auxiliaries.has(word)) return /en$|^sein$|^ge/.test(word) ? 'nonFinite' : 'finite';
  if (NOT_VERBS.has(word) || !/^[a-zäöüß]{3,}$/.test(word)) return undefined;
  if (strongInfinitive(word.replace(ZU_INFIX, '$1')))
    return /(?:n|cht|nnt|ndt|usst)$/.test(word) ? 'nonFinite' : 'finite';
  if (ADJECTIVE.test(word) && !LIKE_ADJECTIVES.test(word)) return undefined;
  if (/(?:en|eln|ern|t)$/.test(word) && !/(?:heit|keit|schaft|tät|ungen|heiten|keiten|ionen|innen)$/.test(word)) {
    return 'nonFinite';
  }
  if (word.endsWith('te')) return 'finite';
  return word.endsWith('e') ? 'firstPerson' : undefined;
}

/** The infinitive of a verb form. A weak verb's is worked out from its ending, which can mislead. */
export function infinitiveOf(form: string): string {
  const word = form.replace(ZU_INFIX, '$1');
  const irregular = EXCEPTIONS.get(word) ?? auxiliaries.get(word) ?? strongInfinitive(word);
  if (irregular) return irregular;
  if (/(?:ier|ig|[^e]ll)ten$/.test(word)) return word.replace(/ten$/, 'en');
  if (word.endsWith('n')) return word.replace(/([dt])eten$/, '$1en');
  const mark = PARTICIPLE_MARK.exec(word);
  const unmarked = mark && !GE_STEM.test(word.slice(mark[1]!.length)) ? mark[1] + word.slice(mark[0].length) : word;
  const stem = unmarked.replace(
    /(?:(?<=[dtmn])ete?|(?<=[bdghkmnt])st|(?<!ch|[aiu]l|r|ei)te|(?<=ier|er|el)te|t|e)$/,
    '',
  );
  return /[aeiouäöü].*(?:[^aeiouäöü]|[ae]u|ei)e[lr]$/.test(stem.replace(/^(?:be|er|ver)(?=.{3})/, ''))
    ? `${stem}n`
    : `${stem}en`;
}
