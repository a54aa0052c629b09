import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createXliff, readTmx, readXliff, tagFault, writeTmx, writeXliff } from '../src/index.ts';

const version1 = (body, file = 'source-language="fr" target-language="en"') =>
  `<?xml version="1.0"?>\n<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2"><file ${file}><body>${body}</body></file></xliff>`;
const version2 = (body, root = 'srcLang="fr" trgLang="en"') =>
  `<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.1" ${root}><file id="f">${body}</file></xliff>`;
const unit1 = (source, rest = '') => `<trans-unit id="u"><source>${source}</source>${rest}</trans-unit>`;
const unit2 = (source, rest = '', state = '') =>
  `<unit id="u"><segment${state}><source>${source}</source>${rest}</segment></unit>`;
const done = (target) => ({ target, confirmed: true });
const sourcesOf = (xml) => readXliff(xml).segments.map(({ source }) => source);

describe('reading', () => {
  test.each([
    ['<g id="1">Sel</g> &amp; <x id="2"/>poivre', '<1>Sel</1> & <2/>poivre'],
    ['<bpt id="1">&lt;b></bpt>Sel<ept id="1">&lt;/b></ept><ph id="2">{x}</ph>', '<1>Sel</1><2/>'],
    ['<bx id="1" rid="a"/>Sel<ex id="2" rid="a"/><bx id="3"/>', '<1>Sel</1><2/>'],
    ['<![CDATA[<1>Sel]]><!-- no --><x id="1"/>', '<1>Sel<2/>'],
    ['<x id="1"/>Sel<x id="1"/>', '<1/>Sel<2/>'],
  ])('1.2: %s', (content, text) => expect(sourcesOf(version1(unit1(content)))).toEqual([text]));

  test.each([
    ['<pc id="1">Sel<ph id="2"/></pc>', '<1>Sel<2/></1>'],
    ['<sc id="1"/>a<sm id="m"/>b<ec startRef="1"/>c<em startRef="m"/>', '<1>a<2>b</1>c</2>'],
    ['a<cp hex="0007"/><ec id="9" isolated="yes"/>', 'a\u0007<1/>'],
  ])('2.x: %s', (content, text) => expect(sourcesOf(version2(unit2(content)))).toEqual([text]));

  test('leaves out what is not for translation', () => {
    const inside = `${unit1('Non')}<trans-unit id="y" translate="yes"><source>Oui</source></trans-unit>`;
    const alternative = '<alt-trans><source>Autre</source><target>Other</target></alt-trans>';
    const xml = version1(`<group translate="no">${inside}</group>${unit1(' <x id="1"/>')}${unit1('Fin', alternative)}`);
    expect(readXliff(xml).segments).toMatchObject([{ source: 'Oui' }, { source: 'Fin', target: '' }]);
  });

  test('gives languages, states and notes', () => {
    const rest = '<target state="final">Salt</target><note> A spice </note>';
    expect(readXliff(version1(unit1('Sel', rest) + unit1('Eau', '<target>Water</target>')))).toMatchObject({
      sourceLanguage: 'fr',
      targetLanguage: 'en',
      segments: [
        { target: 'Salt', confirmed: true, notes: ['A spice'] },
        { target: 'Water', confirmed: false },
      ],
    });
  });

  test.each([
    ['<xliff>\n<file></xliff>', /a.xlf, line 2: not well-formed/],
    ['<tmx/>', /not XLIFF/],
    ['<xliff version="3.0"/>', /XLIFF 3.0/],
    ['<!DOCTYPE xliff [<!ENTITY a "b">]><xliff>&a;</xliff>', /undefined entity/],
    [
      '<xliff><file target-language="de"/><file target-language="es"/></xliff>',
      /more than one target-language: de, es/,
    ],
    ['<group>'.repeat(9999), /200 deep/],
  ])('refuses %#', (xml, message) => expect(() => readXliff(xml, 'a.xlf')).toThrow(message));
});

describe('writing', () => {
  test('changes nothing but the translations, whatever the line ends and characters', () => {
    const around = (target) =>
      `\ufeff${version1(`<!-- 🍙 -->\r\n  <trans-unit id='a' >\r\n    <source>𠮷 <g id='1'>sel</g></source>${target}\r\n  </trans-unit>${unit1('&#69;au', "<target state='new' />")}`)}`;
    expect(writeXliff(around(''), readXliff(around('')).segments, 'en')).toBe(around(''));
    expect(writeXliff(around(''), [done('<1>salt</1> & <b>')], 'en')).toBe(
      around(`\r\n    <target state="translated"><g id='1'>salt</g> &amp; &lt;b&gt;</target>`),
    );
  });

  test('2.x gets its state, language and code points', () => {
    const xml = version2(unit2('Sel<ph id="1"/>', '<target/>', ' state="final" subState="my:x"'), 'srcLang="fr"');
    expect(writeXliff(xml, [done('<1/>\u0007Salt')], 'en')).toBe(
      version2(unit2('Sel<ph id="1"/>', '<target><ph id="1"/><cp hex="0007"/>Salt</target>', ' state="translated"')),
    );
  });

  test("keeps the target's own tags, and withdraws an approval", () => {
    const xml = (approved, target) =>
      version1(
        `<trans-unit id="u" approved="${approved}"><source>Sel<ph id="1">fr</ph></source>${target}</trans-unit>`,
      );
    const before = xml('yes', '<target><x id="7"/>Salt<ph id="1">en</ph></target>');
    expect(readXliff(before).segments[0].target).toBe('<2/>Salt<1/>');
    expect(writeXliff(before, [{ target: '<1/>Brine<2/>', confirmed: false }], 'en')).toBe(
      xml('no', '<target state="needs-review-translation"><ph id="1">en</ph>Brine<x id="7"/></target>'),
    );
  });

  test("follows a unit's segmentation", () => {
    const marks = (a, b) => `<g id="1"><mrk mtype="seg" mid="1">${a}</mrk> <mrk mtype="seg" mid="2">${b}</mrk></g>`;
    const xml = (target) => version1(unit1('Un. Deux.', `<seg-source>${marks('Un.', 'Deux.')}</seg-source>${target}`));
    expect(sourcesOf(xml(''))).toEqual(['Un.', 'Deux.']);
    const half = writeXliff(xml(''), [undefined, done('Two.')], 'en');
    expect(half).toBe(xml(`<target state="needs-review-translation">${marks('', 'Two.')}</target>`));
    expect(writeXliff(half, [done('One.'), done('Two.')], 'en')).toBe(
      xml(`<target state="translated">${marks('One.', 'Two.')}</target>`),
    );
  });

  test('keeps a prefix, and declares UTF-8', () => {
    const xml = (encoding, target) =>
      `<?xml version="1.0" encoding="${encoding}"?><x:xliff xmlns:x="x" version="1.2"><x:file target-language="en"><x:body><x:trans-unit><x:source>Été</x:source>${target}</x:trans-unit></x:body></x:file></x:xliff>`;
    expect(writeXliff(xml('UTF-16', ''), [done('Summer')], 'en')).toBe(
      xml('UTF-8', '<x:target state="translated">Summer</x:target>'),
    );
  });

  const tagged = version2(unit2('<pc id="1">a<pc id="2">b</pc></pc><sc id="3"/>c<ec startRef="3"/><ph id="4"/>'));
  test.each([
    ['<1>a', '<1> is not closed'],
    ['</1>a<1>', '</1> needs <1> before it'],
    ['<1><2></1></2>', '<2> must close before </1>'],
    ['<4/><4/>', '<4/> is there twice'],
  ])('refuses %s', (target, reason) => {
    expect(() => writeXliff(tagged, [done(target)], 'en')).toThrow(`Segment 1 cannot be written: ${reason}.`);
  });

  test('any text with sound tags reads back as it was written', () => {
    const { tags } = readXliff(tagged).segments[0];
    const text = fc.string({ unit: fc.constantFrom(...'<>&";# a1/\t\r\n]\0\ud800\uffff\u0085\u2028🍙é') });
    const order = fc.shuffledSubarray(tags.map(({ marker }) => marker));
    fc.assert(
      fc.property(order, text, (markers, between) => {
        const target = `${markers.join(between)}${between}!`;
        fc.pre(!tagFault(target, tags));
        expect(readXliff(writeXliff(tagged, [done(target)], 'en')).segments).toMatchObject([done(target)]);
      }),
      { seed: 1, numRuns: 100 },
    );
  });

  test('makes a file from plain text', () => {
    const xml = writeXliff(createXliff('"a" <b>.txt', ['1 < 2', ']]>'], 'fr'), [undefined, done('&')], 'en-GB');
    expect(readXliff(xml)).toMatchObject({
      targetLanguage: 'en-GB',
      segments: [
        { source: '1 < 2', target: '' },
        { source: ']]>', ...done('&') },
      ],
    });
  });
});

test('TMX gets the tags as codes, and reads back', async () => {
  const [segment] = readXliff(version1(unit1('<g id="1">Sel</g> &amp; eau<x id="2"/>'))).segments;
  const tmx = writeTmx([{ ...segment, target: '<1>Salt</1> </seg>' }], ['fr', 'en']);
  expect(tmx).toContain('<bpt i="1" x="1">&lt;g id="1"&gt;</bpt>Sel<ept i="1">&lt;/g&gt;</ept> &amp; eau<ph x="2">');
  const file = {
    name: 'a.tmx',
    async *[Symbol.asyncIterator]() {
      yield tmx;
    },
  };
  expect((await readTmx(file, ['fr', 'en']).next()).value).toEqual(['Sel & eau', 'Salt </seg>']);
});

describe('what is not for translation', () => {
  test('a protected stretch is one tag, which cannot be left out', () => {
    for (const xml of [
      version1(unit1('Lancez <mrk mtype="protected">Vite <x id="1"/>Fait</mrk>.')),
      version2(unit2('Lancez <mrk id="m" translate="no">Vite Fait</mrk>.')),
    ]) {
      expect(readXliff(xml).segments).toMatchObject([{ source: 'Lancez <1/>.', tags: [{ text: 'Vite Fait' }] }]);
      expect(() => writeXliff(xml, [done('Run it.')], 'en')).toThrow('<1/> cannot be left out');
    }
  });

  test('an annotation holds across segments, and can allow a stretch of a unit that is not', () => {
    const segments = ['Un <sm id="a" translate="no"/>deux', 'trois', 'quatre<em startRef="a"/> cinq'];
    const xml = version2(
      `<unit id="1">${segments.map((source) => `<segment><source>${source}</source></segment>`).join('')}</unit>` +
        unit2('six <mrk id="m" translate="yes">sept</mrk>').replace('id="u"', 'id="u" translate="no"'),
    );
    expect(readXliff(xml).segments).toMatchObject([
      { source: 'Un <1/><2/>' },
      { source: '<1/>', locked: true },
      { source: '<1/><2/> cinq' },
      { source: '<1/> <2>sept</2>', embedded: true },
    ]);
  });

  test('text inside a code is a segment', () => {
    const image = (alt) => `<ph id="1">&lt;img alt="<sub>${alt}</sub>"></ph>`;
    const xml = (target) => version1(unit1(`Voir ${image('un chat')}`, target));
    expect(sourcesOf(xml(''))).toEqual(['Voir <1/>', 'un chat']);
    const written = writeXliff(xml(''), [done('See <1/>'), done('a cat')], 'en');
    expect(written).toBe(xml(`<target state="translated">See ${image('a cat')}</target>`));
    expect(readXliff(written).segments).toMatchObject([done('See <1/>'), done('a cat')]);
  });

  test('a segment that is only a tag is copied', () => {
    const marks = (text) => `<mrk mtype="seg" mid="1">${text}</mrk><mrk mtype="seg" mid="2"><x id="1"/></mrk>`;
    const xml = (target) => version1(unit1('Un.<x id="1"/>', `<seg-source>${marks('Un.')}</seg-source>${target}`));
    expect(writeXliff(xml(''), [done('One.')], 'en')).toBe(xml(`<target state="translated">${marks('One.')}</target>`));
  });
});

describe('a valid 2.x file stays valid', () => {
  test.each(['ignorable', 'segment'])('the other half of a code, in an untranslated %s, gets a target', (part) => {
    const xml = (first, state, second) =>
      version2(
        `<unit id="u"><${part}><source><sc id="1"/>Un</source>${first}</${part}><segment${state}><source>Deux<ec startRef="1"/></source>${second}</segment></unit>`,
      );
    const translations = (target) => [...(part === 'segment' ? [undefined] : []), done(target)];
    expect(writeXliff(xml('', '', ''), translations('Two<1/>'), 'en')).toBe(
      xml('<target><sc id="1"/>Un</target>', ' state="translated"', '<target>Two<ec startRef="1"/></target>'),
    );
    expect(() => writeXliff(xml('', '', ''), translations('Two'), 'en')).toThrow('cannot be left out');
  });

  test.each([
    ['a<2/>', '<2/> must be the next tag after <1/>'],
    ['<1/><3/><2/>', '<2/> must be the next tag after <1/>'],
    ['a<1/>', '<2/> cannot be left out'],
  ])('codes that may not go or move: %s', (target, reason) => {
    const fixed = (id, order) => `<ph id="${id}" canDelete="no" canCopy="no" canReorder="${order}"/>`;
    const xml = version2(unit2(`a${fixed(1, 'firstNo')}${fixed(2, 'no')}<ph id="3"/>`));
    expect(() => writeXliff(xml, [done(target)], 'en')).toThrow(reason);
  });

  test("a code in one more of a plural's branches gets an id of its own", () => {
    const xml = version2(unit2('{n, plural, other {<ph id="1"/> jours}}'));
    expect(writeXliff(xml, [done('{n, plural, few {<1/> dny} other {<1/> dní}}')], 'cs')).toContain(
      'few {<ph id="1"/> dny} other {<ph id="1-2" copyOf="1"/> dní}',
    );
  });
});

describe('dialects', () => {
  const machine = (target) => ({ target, confirmed: false, machine: true });

  test('machine translation is marked for review', () => {
    expect(writeXliff(version1(unit1('Sel')), [machine('Salt')], 'en')).toContain(
      '<target state="needs-review-translation" state-qualifier="leveraged-mt">',
    );
    expect(writeXliff(version2(unit2('Sel')), [machine('Salt')], 'en')).toContain(
      '<segment state="initial" subState="foreword:machine-translation">',
    );
  });

  test('Trados has a status and a lock for each segment, comments and tracked changes', () => {
    const marks = (...texts) => texts.map((text, i) => `<mrk mtype="seg" mid="${i}">${text}</mrk>`).join(' ');
    const sources = marks('<mrk mtype="x-sdl-comment" sdl:cid="c">Un.</mrk>', 'Deux.', 'Trois.');
    const tracked = '<mrk mtype="x-sdl-deleted">Tree</mrk><mrk mtype="x-sdl-added">Three</mrk>.';
    const xml = (first, ...statuses) =>
      version1(
        unit1(
          '',
          `<seg-source>${sources}</seg-source><target>${marks(first, 'Two.', tracked)}</target><sdl:seg-defs>${statuses.map((status, i) => `<sdl:seg id='${i}'${status}/>`).join('')}</sdl:seg-defs>`,
        ),
      ).replace(
        '<file',
        '<doc-info><cmt-defs><cmt-def id="c"><Comments><Comment>Short!</Comment></Comments></cmt-def></cmt-defs></doc-info><file',
      );
    const locked = ' locked="true" conf="ApprovedSignOff"';
    const before = xml('', '', locked, ' conf="Draft" origin="tm" percent="80"');
    expect(readXliff(before).segments).toMatchObject([
      { source: 'Un.', notes: ['Short!'], confirmed: false },
      { locked: true, confirmed: true },
      { target: 'Three.', needs: 'review' },
    ]);
    expect(writeXliff(before, [machine('One.'), done('Too.'), done('Three.')], 'en')).toBe(
      xml(
        'One.',
        ' conf="Draft" origin="mt" origin-system="Foreword"',
        locked,
        ' conf="Translated" origin="interactive"',
      ),
    );
  });

  test('memoQ has a status, a lock and comments for each unit', () => {
    const comments =
      '<mq:comments><mq:comment deleted="true">Old</mq:comment><mq:comment>New</mq:comment></mq:comments>';
    const xml = (status, target) =>
      version1(
        `<trans-unit mq:status="${status}"><source>Un</source><target>${target}</target>${comments}</trans-unit>` +
          '<trans-unit mq:status="Proofread" mq:locked="locked"><source>Deux</source><target>Two</target></trans-unit>',
      );
    const before = xml('NotStarted', '');
    expect(readXliff(before).segments).toMatchObject([{ notes: ['New'] }, { locked: true, confirmed: true }]);
    expect(writeXliff(before, [machine('One'), done('Too')], 'en')).toBe(xml('MachineTranslated', 'One'));
    expect(writeXliff(before, [done('One')], 'en')).toBe(xml('ManuallyConfirmed', 'One'));
  });

  test("Angular's lone codes are variables and pairs", () => {
    const code = (id, text) => `<x id="${id}" equiv-text="${text}"/>`;
    const source = `${code('A', '&lt;b>')}Salut${code('B', '&lt;/b>')} ${code('C', '{{ nom }}')}${code('D', '&lt;br/>')}`;
    expect(readXliff(version1(unit1(source))).segments).toMatchObject([
      { source: '<1>Salut</1> <2/><3/>', tags: [{}, {}, { text: '{{ nom }}' }, { breaks: true }] },
    ]);
  });

  test('notes, limits and matches reach the translator', () => {
    const match = '<alt-trans match-quality="80%" origin="TM"><source>Sels</source><target>Salts</target></alt-trans>';
    const xml = version1(
      `<group maxwidth="9" size-unit="char"><note>Buttons</note>${unit1('Sel', `<note>Food</note>${match}`)}</group>`,
    );
    expect(readXliff(xml.replace('<body>', '<header><note>Be brief</note></header><body>'))).toMatchObject({
      notes: ['Be brief'],
      segments: [
        {
          notes: ['Buttons', 'Food'],
          maxLength: 9,
          suggestions: [{ source: 'Sels', target: 'Salts', percent: 80, origin: 'TM' }],
        },
      ],
    });
  });
});
