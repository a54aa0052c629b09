// A parsed shader, with its names bound. The parser, the type rules and constant evaluation are wesl's.

import {
  type AbstractElem,
  bindIdents,
  type ConstValue,
  type DeclIdent,
  type ExpressionElem,
  evalConstExpr,
  type FnElem,
  firstError,
  parseSrcModule,
  type RefIdent,
  refDecl,
  type Type,
  type TypeContext,
  typeOfDecl,
  typeOfExpr,
} from 'wesl/core';
import { restorePrecedence, withDecimalFloats, withoutShadowing } from './repairs.ts';

/** WGSL that is wrong, or that the compiler does not support. */
export class ShaderError extends Error {
  override name = 'ShaderError';
}

/** Thrown where the place in the source is not at hand. `Shader.at` adds it. */
export class Fault extends Error {}

export class Shader {
  readonly declarations!: readonly AbstractElem[];
  readonly #source!: string;
  readonly #context!: TypeContext;
  readonly #variable = new Set<ExpressionElem>();

  constructor(source: string) {
    for (let next: string | undefined = withDecimalFloats(source); next !== undefined; ) {
      this.#source = next;
      const rootAst = parseSrcModule({ modulePath: 'package::main', debugFilePath: 'main', src: next });
      const syntax = firstError(rootAst.diagnostics);
      if (syntax) throw this.#error(syntax.message, syntax.start);
      restorePrecedence(rootAst.moduleElem);
      const resolver = { resolveModule: () => undefined };
      const { bindings, unbound: [unknown] = [] } = bindIdents({ rootAst, resolver, accumulateUnbound: true });
      if (unknown) throw this.#error(`"${unknown.path.join('::')}" is not declared`, unknown.start);
      this.declarations = rootAst.moduleElem.decls;
      this.#context = { bindings };
      next = withoutShadowing(next, rootAst.moduleElem, (name) => this.declarationOf(name));
    }
  }

  function(name: string): FnElem | undefined {
    return this.declarations.find(
      (each): each is FnElem => each.kind === 'fn' && each.name.ident.originalName === name,
    );
  }

  /** Undefined for a name that WGSL itself declares. */
  declarationOf(name: RefIdent): DeclIdent | undefined {
    return refDecl(name, this.#context.bindings);
  }

  typeOf(subject: ExpressionElem | DeclIdent): Type {
    if ('originalName' in subject) return typeOfDecl(subject, this.#context);
    return typeOfExpr(subject, this.#context);
  }

  constantOf(expression: ExpressionElem): ConstValue | undefined {
    return this.#isVariable(expression) ? undefined : (evalConstExpr(expression, this.#context) ?? undefined);
  }

  /** Does work on one part of the source, which an error then quotes. */
  at<T>({ start }: { start: number }, work: () => T): T {
    try {
      return work();
    } catch (error) {
      throw error instanceof Fault ? this.#error(error.message, start) : error;
    }
  }

  /** Spares the evaluator, which remembers nothing, from walking a long expression again for each of its parts. */
  #isVariable(expression: ExpressionElem): boolean {
    if (this.#variable.has(expression)) return true;
    const found =
      expression.kind === 'ref'
        ? this.declarationOf(expression.ident)?.declElem?.kind !== 'const'
        : operandsOf(expression).some((operand) => this.#isVariable(operand));
    if (found) this.#variable.add(expression);
    return found;
  }

  #error(message: string, offset: number): ShaderError {
    const before = this.#source.slice(0, offset).split('\n');
    const line = this.#source.split('\n')[before.length - 1]!;
    const caret = `${before.at(-1)!.trimStart().replace(/./g, ' ')}^`;
    return new ShaderError(`${message}, in line ${before.length}:\n${line.trim()}\n${caret}`);
  }
}

function operandsOf(expression: ExpressionElem): ExpressionElem[] {
  switch (expression.kind) {
    case 'parenthesized-expression':
    case 'unary-expression':
      return [expression.expression];
    case 'binary-expression':
      return [expression.left, expression.right];
    case 'component-expression':
      return [expression.base, expression.access];
    case 'component-member-expression':
      return [expression.base];
    case 'call-expression':
      return expression.arguments;
    default:
      return [];
  }
}
