// The blocks that site generators add to Markdown. The parser is shown CommonMark's nearest in their place, of the
// same length, so that every offset holds for the document itself.

/** `::: tip A title`, `:::note[A title]{.wide}`, and the `:::` that ends them. */
const CONTAINER = /^([ \t>]*)(:{3,}[ \t]*[\w-]*(?:[ \t]*\{[^{}\r\n]*\})?[ \t]*\[?)(.*)/gm;
/** MkDocs' `!!! note "A title"`, `??? tip` and `=== "A tab"`, whose bodies are indented. */
const ADMONITION = /^([ \t>]*)((?:!!!|\?\?\?\+?)(?: \w[\w -]*(?="|$)| (?="))|===[+!]? (?="))(".*"[ \t]*)?$/gm;
/** The `: ` before what a term means. */
const DEFINITION = /^([ \t>]*):(?=[ \t]+\S)/gm;

/** MDX's `import` and `export`, a table of contents, and a formula. Each starts a paragraph that holds no prose. */
export const NOT_PROSE =
  /^(?:import\s+(?:[\w*{][\w\s*{},$]{0,2000}\sfrom\s+)?['"]|export\s+(?:(?:const|let|var) [^=]{1,200}=|(?:default |async )*(?:function|class)\b|default \w+;?$|(?:default )?[{*(])|\[\[?_?TOC_?\]\]?$|\$\$)/;

const blank = (text: string) => ' '.repeat(text.length);

/** A title becomes a heading, and what has an indented body becomes an item of a list. */
export function asCommonMark(text: string): string {
  return text
    .replace(CONTAINER, (_, indent: string, head: string, rest: string) => {
      const end = head.endsWith('[') ? rest.lastIndexOf(']') : rest.search(/\{[^{}]*\}\s*$|:{3}|$/);
      const title = /\s$|\[$/.test(head) ? rest.slice(0, Math.max(0, end)) : '';
      return `${indent}${'#'.padEnd(head.length)}${title.padEnd(rest.length)}`;
    })
    .replace(ADMONITION, (_, indent: string, head: string, title = '') => {
      return indent + '- #'.padEnd(head.length) + title.replace(/^"|"(?=\s*$)/g, blank);
    })
    .replace(DEFINITION, '$1-');
}
