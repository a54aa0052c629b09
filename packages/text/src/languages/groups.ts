// The groups of languages that OPUS-MT names its multilingual models after, with their more widely written members.

/** ISO 639-5 codes, then OPUS-MT's older names. A member may be a group itself, and narrower groups come first. */
const GROUPS = new Map(
  Object.entries({
    sh: 'sr hr bs',
    gmq: 'da sv no nb nn is fo',
    gmw: 'en de nl af fy lb nds yi',
    zle: 'ru uk be',
    zls: 'bg mk sl sh',
    zlw: 'pl cs sk',
    bat: 'lt lv',
    cel: 'ga cy br gd kw gv',
    roa: 'fr es pt it ro ca gl oc ast wa rm',
    grk: 'el',
    fiu: 'fi et hu se',
    trk: 'tr az kk ky tk tt ug uz ba',
    sem: 'ar he mt am ti',
    dra: 'ta te kn ml',
    inc: 'hi bn ur mr gu pa as or si ne',
    ira: 'fa ps ku tg',
    bnt: 'sw zu xh rw rn sn lg ln ny',
    mkh: 'vi km',
    phi: 'ceb ilo war hil',
    pqw: 'id ms jv mg phi',
    gem: 'gmq gmw',
    sla: 'zle zls zlw',
    itc: 'roa la',
    urj: 'fiu',
    iir: 'inc ira',
    afa: 'sem ha so kab',
    aav: 'mkh',
    alv: 'bnt yo ig ee wo',
    nic: 'alv',
    poz: 'pqw',
    ine: 'gem sla bat cel itc grk iir hy sq',
    mul: 'ine urj trk afa dra nic aav poz ja zh th ka eu eo mn',
    ROMANCE: 'fr es pt it ro ca gl oc wa rm an co sc la',
    CELTIC: 'cel',
    NORWAY: 'no nb nn',
    SCANDINAVIA: 'gmq',
    NORTH_EU: 'de nl fy af gmq',
    SAMI: 'se sma smj smn sms',
    ZH: 'zh yue',
  }).map(([name, members]) => [name, members.split(' ')]),
);

/** `undefined` unless `name` is a group's. */
export function groupMembers(name: string): string[] | undefined {
  return GROUPS.get(name)?.flatMap((member) => groupMembers(member) ?? member);
}

/** The names of the groups that hold a language, from the one with the fewest members. */
export function groupsWith(language: string): string[] {
  const holding = [...GROUPS.keys()].filter((name) => groupMembers(name)!.includes(language));
  return holding.sort((a, b) => groupMembers(a)!.length - groupMembers(b)!.length);
}
