// A `unit` of XLIFF 2.x. Each of its segments has its own `<target>` and state, but a pair of codes may span several.

import {
  childElement,
  childElements,
  descendants,
  innerXml,
  setAttributes,
  setContent,
  textOf,
  type XmlElement,
} from '../xml.ts';
import { addTarget, type Inherited, type Slot, suggestionOf, type Unit } from './units.ts';

const MACHINE_TRANSLATION = 'foreword:machine-translation';

/** The annotations in a source, at any depth. */
const annotationsIn = (element: XmlElement): XmlElement[] =>
  descendants(element, 'mrk', 'sm').flatMap((annotation) => [annotation, ...annotationsIn(annotation)]);

export function unitOfVersion2(xml: string, unit: XmlElement, inherited: Inherited): Unit {
  const matches = descendants(childElement(unit, 'matches'), 'match');
  const slots = childElements(unit).flatMap((part) => {
    const source = /^(?:segment|ignorable)$/.test(part.localName) && childElement(part, 'source');
    if (!source) return [];
    const target = childElement(part, 'target');
    const { state, id } = part.attributes;
    const annotations = annotationsIn(source).map(({ attributes }) => attributes);
    const confirmed =
      state === 'final'
        ? target !== undefined
        : /^(?:translated|reviewed)$/.test(state ?? '') && !!target?.children.length;
    const ids = [id, ...annotations.map((annotation) => annotation.id)];
    const slot: Slot = {
      source,
      target,
      isIgnorable: part.localName === 'ignorable',
      status: { confirmed, locked: false, needs: state === 'initial' ? 'review' : undefined },
      notes: [...inherited.notes, ...annotations.flatMap(({ type, value }) => (type === 'comment' && value) || [])],
      suggestions: matches
        .filter(({ attributes }) => ids.includes(attributes.ref?.replace(/^.*[#/]/, '')))
        .flatMap((match) => suggestionOf(match, source)),
    };
    return Object.assign(slot, { part });
  });
  const data = descendants(childElement(unit, 'originalData'), 'data');
  // A restriction is `max` or `min,max`, and the module's own profile counts code points.
  const maxLength = Number(unit.attributes['slr:sizeRestriction']?.split(',').at(-1));
  return {
    id: unit.attributes.id ?? '',
    translate: inherited.translate,
    maxLength: maxLength > 0 ? maxLength : undefined,
    data: data.length > 0 ? new Map(data.map((element) => [element.attributes.id ?? '', textOf(element)])) : undefined,
    cited: new Set(innerXml(xml, unit).match(/(?<=\bt=)[\w.:-]+(?=["'])/g)),
    slots,
    write: (changes) =>
      slots.flatMap(({ part, source, target }, i) => {
        const { progress, content: given } = changes[i] ?? {};
        const isEmpty = given === undefined ? !target?.children.length : given === '';
        // The codes of a unit's targets must pair up among themselves, so what is not translated has its source's.
        const content = isEmpty && childElements(source).length > 0 ? innerXml(xml, source) : given;
        const state = {
          state: progress === 'confirmed' ? 'translated' : 'initial',
          subState: progress === 'machine' ? MACHINE_TRANSLATION : undefined,
        };
        return [
          ...(progress ? setAttributes(xml, part, state) : []),
          ...(content === undefined
            ? []
            : [target ? setContent(xml, target, content) : addTarget(xml, source, content)]),
        ];
      }),
  };
}
