// Statements, and the inlining of calls.

import {
  type AssignElem,
  type BlockElem,
  boolType,
  type ExpressionElem,
  type FnElem,
  type ForElem,
  type LoopElem,
  type Statement,
  type SwitchElem,
  type Type,
  voidType,
  type WhileElem,
} from 'wesl/core';
import { type Instruction, integer, type Value, type Variable, wordOf } from '../wasm/builder.ts';
import type { Context, Operand } from './context.ts';
import { bindable, evaluate, evaluateAs, operandOf, placeOf, rightOf } from './expressions.ts';
import { binary } from './operators.ts';
import { load, store } from './places.ts';
import { Fault, type Shader } from './shader.ts';
import { type Data, requireType, single, zeroOf } from './types.ts';
import { declareVariable } from './variables.ts';

/** Where the statements that jump go to. */
interface Exits {
  readonly return?: { label: Instruction; type: Type; results: readonly Variable[] };
  readonly break?: Instruction;
  readonly continue?: Instruction;
}

function hasReturn(statement: Statement | undefined): boolean {
  if (!statement) return false;
  if (statement.kind === 'block') return statement.body.some(hasReturn);
  if (statement.kind === 'switch') return statement.clauses.some(({ body }) => hasReturn(body));
  if (statement.kind === 'if' && hasReturn(statement.else)) return true;
  return statement.kind === 'return' || ('body' in statement && hasReturn(statement.body));
}

/** Compiles a function's body in place of a call. */
export function inline(context: Context, shader: Shader, declaration: FnElem, args: readonly Operand[]): Data {
  if (context.calls.includes(declaration)) throw new Fault('A function cannot call itself');
  const caller = context.shader;
  context.shader = shader;
  context.calls.push(declaration);
  for (const [at, { name }] of declaration.params.entries()) context.names.set(name.decl.ident, args[at]!);
  const result = functionBody(context, declaration);
  context.calls.pop();
  context.shader = caller;
  return result;
}

function functionBody(context: Context, { body: { body }, returnType }: FnElem): Data {
  const { b, shader } = context;
  const type = returnType ? shader.typeOf(returnType) : voidType;
  const last = body.at(-1);
  // With one way out, the result stays a plain value, which the builder can see through.
  if (last?.kind === 'return' && last.value && !body.slice(0, -1).some(hasReturn)) {
    block(context, body.slice(0, -1), {});
    return shader.at(last, () => evaluateAs(context, last.value!, type));
  }
  if (!body.some(hasReturn)) {
    if (returnType) throw new Fault('This function returns nothing');
    block(context, body, {});
    return { type, parts: [] };
  }
  const results = returnType ? zeroOf(type).parts.map((part) => b.variable(part)) : [];
  b.nest('block', (label) => block(context, body, { return: { label, type, results } }));
  return { type, parts: results.map((result) => b.get(result)) };
}

function block(context: Context, statements: readonly (Statement | undefined)[], exits: Exits): void {
  for (const each of statements) if (each) context.shader.at(each, () => statement(context, each, exits));
}

const test = (context: Context, condition: ExpressionElem): Value => evaluateAs(context, condition, boolType).parts[0]!;

function statement(context: Context, subject: Statement, exits: Exits): void {
  const { b, shader, names } = context;
  switch (subject.kind) {
    case 'block':
      block(context, subject.body, exits);
      break;
    case 'let':
    case 'var': {
      const { init, name } = subject;
      const type = name.typeRef && shader.typeOf(name.typeRef);
      if (!init && (subject.kind === 'let' || !type)) throw new Fault('This needs a value');
      if (subject.kind === 'let') names.set(name.decl.ident, bindable(context, init!, type));
      else {
        const initial = init && (type ? evaluateAs(context, init, type) : evaluate(context, init));
        names.set(name.decl.ident, declareVariable(context, type ?? initial!.type, initial));
      }
      break;
    }
    case 'assign':
      assign(context, subject);
      break;
    case 'increment':
    case 'decrement': {
      const place = placeOf(context, subject.target);
      if (place.type.kind !== 'scalar' || !/^[iu]32$/.test(place.type.scalar)) throw new Fault('Expected an integer');
      const operator = subject.kind === 'increment' ? '+' : '-';
      store(b, place, binary(b, operator, load(b, place), single(place.type, integer(1))).parts);
      break;
    }
    case 'call':
      operandOf(context, subject.call);
      break;
    case 'if': {
      const [then, otherwise] = [subject.body, subject.else].map((side) => () => block(context, [side], exits));
      b.when(test(context, subject.condition), then!, otherwise);
      break;
    }
    case 'for':
    case 'while':
      testedLoop(context, subject, exits);
      break;
    case 'loop':
      endlessLoop(context, subject, exits);
      break;
    case 'switch':
      choose(context, subject, exits);
      break;
    case 'break':
    case 'continue': {
      const target = exits[subject.kind];
      if (!target) throw new Fault(`There is no loop to ${subject.kind}`);
      b.branch(target, subject.kind === 'break' && subject.condition ? test(context, subject.condition) : undefined);
      break;
    }
    case 'return': {
      const { label, type, results } = exits.return!;
      if (!subject.value) requireType(voidType, type);
      else store(b, { kind: 'locals', type, variables: results }, evaluateAs(context, subject.value, type).parts);
      b.branch(label);
      break;
    }
    case 'assert':
      if (wordOf(test(context, subject.expression)) !== 1) throw new Fault('This assertion fails');
      break;
    case 'discard':
      throw new Fault('A compute shader cannot discard');
  }
}

function assign(context: Context, { lhs, op, rhs }: AssignElem): void {
  const { b } = context;
  if (lhs.kind === 'phony') return void operandOf(context, rhs);
  const place = placeOf(context, lhs);
  const operator = op.value.slice(0, -1);
  const value = operator
    ? binary(b, operator, load(b, place), evaluate(context, rhs, rightOf(operator, place.type)))
    : evaluate(context, rhs, place.type);
  requireType(value.type, place.type);
  store(b, place, value.parts);
}

function turn(context: Context, body: BlockElem, exits: Exits): void {
  context.b.nest('block', (next) => block(context, body.body, { ...exits, continue: next }));
}

/** The test is made before the loop and at its end, which lets engines move fixed work out of it. */
function testedLoop(context: Context, loop: ForElem | WhileElem, exits: Exits): void {
  const { b } = context;
  const { init, update, condition, body } = loop as ForElem;
  block(context, [init], exits);
  b.nest('block', (end) => {
    if (condition) b.branch(end, b.op('i32.eqz', test(context, condition)));
    b.nest('loop', (top) => {
      turn(context, body, { ...exits, break: end });
      block(context, [update], exits);
      b.branch(top, condition && test(context, condition));
    });
  });
}

function endlessLoop(context: Context, { body, continuing }: LoopElem, exits: Exits): void {
  const { b } = context;
  b.nest('block', (end) =>
    b.nest('loop', (top) => {
      turn(context, body, { ...exits, break: end });
      block(context, [continuing?.body], { break: end });
      b.branch(top);
    }),
  );
}

function choose(context: Context, { selector, clauses }: SwitchElem, exits: Exits): void {
  const { b } = context;
  const chosen = evaluate(context, selector);
  const equals = (label: ExpressionElem) =>
    b.op('i32.eq', ...chosen.parts, ...evaluate(context, label, chosen.type).parts);
  b.nest('block', (end) => {
    const run = ({ body }: { body: BlockElem }) => block(context, body.body, { ...exits, break: end });
    for (const clause of clauses.filter(({ selectors }) => !selectors.includes('default'))) {
      const tests = (clause.selectors as ExpressionElem[]).map(equals);
      b.when(
        tests.reduce((any, each) => b.op('i32.or', any, each)),
        () => {
          run(clause);
          b.branch(end);
        },
      );
    }
    clauses.filter(({ selectors }) => selectors.includes('default')).forEach(run);
  });
}
