// A small .docx, packed by another zip library than the format's own.

import { strToU8, zipSync } from 'fflate';

const NAMESPACE = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"';
const TYPE = 'application/vnd.openxmlformats-officedocument.wordprocessingml';

export const run = (text, properties = '') =>
  `<w:r>${properties && `<w:rPr>${properties}</w:rPr>`}<w:t xml:space="preserve">${text}</w:t></w:r>`;
export const paragraph = (...content) => `<w:p>${content.join('')}</w:p>`;

export function docx(body, header = '', more = {}) {
  const texts = {
    '[Content_Types].xml': `<Types><Override PartName="/word/header1.xml" ContentType="${TYPE}.header+xml"/><Override PartName="/word/document.xml" ContentType="${TYPE}.document.main+xml"/></Types>`,
    'word/document.xml': `<w:document ${NAMESPACE}><w:body>${body}</w:body></w:document>`,
    'word/header1.xml': `<w:hdr ${NAMESPACE}>${header}</w:hdr>`,
  };
  return zipSync({ ...Object.fromEntries(Object.entries(texts).map(([path, xml]) => [path, strToU8(xml)])), ...more });
}
