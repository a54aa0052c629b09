import { expect, test } from 'vitest';
import { openDocument, translateSegments } from '../src/index.ts';
import { cldrForms, gettextForms, gettextHeader } from '../src/plurals.ts';
import { layered, reverse, shout, translated, translatorOf, written } from './helpers.ts';

const HEADER = 'msgid ""\nmsgstr "Language: fr\\nContent-Type: text/plain; charset=UTF-8\\n"\n\n';
/** The translation of one message. */
async function message(source, translate, flags = '') {
  const { segments } = await openDocument('a.po', `${HEADER}#, ${flags}\nmsgid ${JSON.stringify(source)}\nmsgstr ""`);
  const { translations, warnings } = await translateSegments(translatorOf(translate), segments);
  return [translations[0].target, ...warnings.map(({ kind }) => kind)];
}

test('only what has no translation gets one, marked for review', async () => {
  const kept = 'msgid "a"\nmsgstr  "b"\n\n#, fuzzy\nmsgid "c"\nmsgstr "d"\n\n#, fuzzy\n#~ msgid "e"\n#~ msgstr "f"\n\n';
  const before = `${HEADER}${kept}#: a.c:1\n#, c-format\nmsgctxt "x"\nmsgid "say \\"hi\\"\\n"\n"bye"\nmsgstr ""\n`;
  const after = `${HEADER}${kept}# Machine translation\n#: a.c:1\n#, fuzzy, c-format\nmsgctxt "x"\nmsgid "say \\"hi\\"\\n"\n"bye"\nmsgstr ""\n"SAY \\"HI\\"\\n"\n"BYE"\n`;
  const crlf = (text) => text.replaceAll('\n', '\r\n');
  expect(await translated('a.po', crlf(before), shout)).toBe(crlf(after));
  expect(await translated('a.po', before, shout, { overwriteDrafts: true })).toContain('msgid "c"\nmsgstr "C"');
  expect(await written('a.po', after, [undefined, undefined, 'ok'])).toContain('\n\n#: a.c:1\n#, c-format\nmsgctxt');
});

test("a template gets the language's header, and each form is translated with a number of its kind", async () => {
  const template = 'msgid "One oar"\nmsgid_plural "%d oars"\nmsgstr[0] ""\nmsgstr[1] ""\n';
  const words = { 'One oar': 'Jedno wiosło', '2 oars': '2 wiosła', '37 oars': '37 wioseł' };
  const po = await translated(
    'a.pot',
    template,
    layered((text) => words[text], ['en', 'pl']),
    { to: 'pl' },
  );
  expect(po).toContain('"Language: pl\\n"\n"Content-Type: text/plain; charset=UTF-8\\n"\n"Plural-Forms: nplurals=3;');
  expect(po).toContain('msgstr[0] "Jedno wiosło"\nmsgstr[1] "%d wiosła"\nmsgstr[2] "%d wioseł"\n');
  const forms = async (to) =>
    (await openDocument('a.pot', template, { to })).segments.map(({ source, count }) => [source, count]);
  expect((await forms('ru'))[0]).toEqual(['%d oars', 21]);
  expect(await forms('ja')).toEqual([['%d oars', 37]]);
});

test.each('ar be cs cy de fr ga gd he hi hr is ja lt lv mt pl pt-PT ro ru sl'.split(' '))(
  "gettext's forms for %s are CLDR's",
  (language) => {
    const rules = new Intl.PluralRules(language);
    const categories = gettextForms(gettextHeader(language)).map(({ count }) => rules.select(count));
    expect(new Set(categories).size).toBe(categories.length);
    expect(new Set(categories)).toEqual(new Set(cldrForms(language).map(({ count }) => rules.select(count))));
  },
);

test.each(['EXPRESSION', 'n +', 'n', 'process.exit(1)', '(n', 'n ? 1', '1/0'])(
  'plural=%s is not taken for a formula',
  (formula) => {
    expect(gettextForms(`nplurals=2; plural=${formula};`)).toBeUndefined();
  },
);

test.each([
  ['%s copies %-3d', 'c-format', ['%2$-3d copies %1$s']],
  ['%s copies %d', 'python-format', ['%s copies %d', 'placeholder']],
  ['%.*s copies %d', 'c-format', ['%.*s copies %d', 'placeholder']],
  ['%(a)s copies %(b)d', 'python-format', ['%(b)d copies %(a)s']],
  ['{} copies {:>3}', 'python-brace-format', ['{1:>3} copies {0}']],
  ['{!r} copies {} {to}', 'python-brace-format', ['{to} {1} copies {0!r}']],
  ['{} copies {:?}', 'rust-format', ['{1:?} copies {0}']],
  ['{} copies {}', '', ['{} copies {}', 'placeholder']],
  ['{} copies {}', 'c-format', ['{} copies {}']],
  ['%c in --mode=%s', 'c-format', ['--mode=%2$s in %1$c']],
])('directives that change places: %s, %s', async (source, flags, expected) =>
  expect(await message(source, reverse, flags)).toEqual(expected),
);

test('a percent sign is no directive, and none is lost', async () => {
  expect(await message('Half of %s', () => '50 % de %s', 'c-format')).toEqual(['50 %% de %s']);
  expect(await message('Failed: %m\n', () => 'Échec')).toEqual(['Échec %m\n', 'placeholder']);
});

test.each([
  ['&Open', 'Rouvrir', 'R&ouvrir'],
  ['E_xit...', '終了...', '終了(_X)...'],
  ['R&D', 'R&D !', 'R&D !'],
  ['file_name', 'file_name !', 'file_name !'],
])('the access key of %s', async (source, answer, expected) =>
  expect(await message(source, () => answer)).toEqual([expected]),
);

test.each([
  ['Run "boat moor --fast" or set dock.maxDepth', 'RUN "boat moor --fast" OR SET dock.maxDepth'],
  ["Don't use --fast or the boat's lost", "DON'T USE --fast OR THE BOAT'S LOST"],
  ['Type dd/mm/yyyy or MMM d, yyyy at hh:mm', 'TYPE dd/mm/yyyy OR MMM d, yyyy AT hh:mm'],
  ['boat moor [-f] [<dock>]', 'boat moor [-f] [<dock>]'],
])('a command is no prose: %s', async (source, target) => expect(await message(source, shout)).toEqual([target]));

test('a help text keeps its columns and options, and a wrapped sentence is translated whole', async () => {
  const asked = [];
  const [target] = await message(
    'The tide is too low for the boat, so\nwait an hour.\n  -f, --force\tgo anyway\n',
    (text) => asked.push(text) && shout(text),
  );
  expect(asked).toEqual(['go anyway', 'The tide is too low for the boat, so wait an hour.']);
  expect(target).toBe('THE TIDE IS TOO LOW FOR THE BOAT, SO\nWAIT AN HOUR.\n  -f, --force\tGO ANYWAY\n');
});

test.each([
  ['msgid "a\nmsgstr ""', 'line 1: not a PO file: a string is not closed'],
  ['msgid "a"\n\nmsgid "b"\nmsgstr ""', 'line 3: not a PO file: msgid is out of place'],
  ['msgid "a"\nmsgstr ""\n<<<<<<< HEAD', 'line 3: not a PO file'],
])('refuses %j', (po, reason) => expect(openDocument('a.po', po)).rejects.toThrow(`a.po, ${reason}`));
