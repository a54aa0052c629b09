// Markdown's tokens as a tree with offsets: CommonMark, with GitHub's extensions and front matter.

import { UnreadableInputError } from '@foreword/text';
import { parse, postprocess, preprocess } from 'micromark';
import { frontmatter } from 'micromark-extension-frontmatter';
import { gfm } from 'micromark-extension-gfm';
import type { Range } from '../passages.ts';

export interface Node extends Range {
  type: string;
  children: Node[];
}

/** The labels of links and footnotes that a document defines. Without them, a reference is only text. */
export interface Labels {
  defined: string[];
  gfmFootnotes?: string[] | undefined;
}

const MAX_DEPTH = 512;
const MOST_MARKS = 4000;
const EXTENSIONS = [gfm(), frontmatter(['yaml', 'toml'])];

/** The parser's time grows with the square of a paragraph's marks, so they are counted first, by a rough reading. */
export function refuseCrowded(text: string, name: string): void {
  let [marks, fence] = [0, ''];
  for (const [i, line] of text.split(/\r\n?|\n/).entries()) {
    const own = /^[ >]{0,40}(`{3,}|~{3,})/.exec(line)?.[1];
    if (own && (!fence || own.startsWith(fence))) fence = fence ? '' : own;
    if (/^[\s>]{0,40}(?:$|\||[-+*#] |\d+[.)] )/.test(line)) marks = 0;
    if (!fence) marks += line.match(/[*[]|\b_|_\b/g)?.length ?? 0;
    if (marks > MOST_MARKS)
      throw new UnreadableInputError(`${name}, line ${i + 1}: a paragraph has more than ${MOST_MARKS} of *, _ and [.`);
  }
}

export function parseMarkdown(text: string, name: string, known?: Labels): { root: Node; labels: Labels } {
  const parser = Object.assign(parse({ extensions: EXTENSIONS }), known);
  const events = postprocess(parser.document().write(preprocess()(text, undefined, true)));
  const open: Node[] = [{ type: 'root', start: 0, end: text.length, children: [] }];
  for (const [kind, { type, start, end }] of events) {
    if (kind === 'exit') open.pop();
    else {
      const node = { type, start: start.offset, end: end.offset, children: [] };
      open.at(-1)!.children.push(node);
      if (open.push(node) > MAX_DEPTH) throw new UnreadableInputError(`${name} has parts more than ${MAX_DEPTH} deep.`);
    }
  }
  return { root: open[0]!, labels: { defined: parser.defined, gfmFootnotes: parser.gfmFootnotes } };
}

/** In order. Those inside another that has one of the types are left out. */
export function find(node: Node, types: RegExp): Node[] {
  return node.children.flatMap((child) => (types.test(child.type) ? child : find(child, types)));
}

export const childOf = (node: Node | undefined, type: string) => node?.children.find((child) => child.type === type);

/** The nodes whose children are a block's text. */
export const INLINE_HOLDERS = /^(?:paragraph|atxHeadingText|setextHeadingText|tableContent)$/;
