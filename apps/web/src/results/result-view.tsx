// Draws whichever of the contract's shapes a result has.

import type { Result, Token } from '@foreword/core';
import { useSignal } from '@preact/signals';
import { inLanguage } from '../languages.ts';
import { formatCount, formatProbability } from '../ui/format.ts';
import { Alignments } from './alignments.tsx';
import { Arcs } from './arcs.tsx';
import { Candidates } from './candidates.tsx';
import { Heat, Panel, Scroller } from './parts.tsx';

/** Attention grows with the square of this. */
const MOST_TOKENS = 200;

function Tokens({ tokens, language }: { tokens: Token[]; language: string | undefined }) {
  return (
    <ol class="tokens" {...inLanguage(language)}>
      {tokens.map(({ text, tag, score }, i) => (
        <li key={i}>
          <span class="text">{text}</span>
          {tag !== undefined && <span class="badge">{tag}</span>}
          {score !== undefined && <span class="figure">{formatProbability(Math.exp(score))}</span>}
        </li>
      ))}
    </ol>
  );
}

/** The rows belong to the best candidate's tokens if there are as many of each, and otherwise are heads. */
function Attention({
  result: { tokens = [], attention = [], candidates },
  language,
}: {
  result: Result;
  language?: string;
}) {
  const outputs = candidates[0]?.tokens?.length === attention.length ? candidates[0].tokens : undefined;
  return (
    <Scroller label="Attention weights">
      <table class="heat-map">
        <tbody>
          {attention.map((weights, row) => (
            <tr key={row}>
              {attention.length > 1 && <th scope="row">{outputs?.[row]?.text ?? `Head ${row + 1}`}</th>}
              <td {...inLanguage(language)}>
                <Heat tokens={tokens} weights={weights} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

function Json({ result }: { result: Result }) {
  const isOpen = useSignal(false);
  return (
    <details
      class="card"
      onToggle={(event) => {
        isOpen.value = event.currentTarget.open;
      }}
    >
      <summary>As JSON</summary>
      {isOpen.value && (
        <Scroller label="JSON">
          <pre>{JSON.stringify(result, null, 2)}</pre>
        </Scroller>
      )}
    </details>
  );
}

export function ResultView({ result, languages }: { result: Result; languages: readonly string[] }) {
  const [source, target] = languages;
  const isTooLong = Math.max(result.tokens?.length ?? 0, result.chunks?.length ?? 0) > MOST_TOKENS;
  const { tokens = [], chunks = [], attention = [], alignments = [] } = isTooLong ? ({} as Partial<Result>) : result;
  const outputs = result.candidates[0]?.tokens?.slice(0, MOST_TOKENS) ?? [];
  const isAnnotated = ({ tag, score }: Token) => tag !== undefined || score !== undefined;
  // Plain tokens are worth a panel only if no other drawing shows them.
  const showsTokens = tokens.some(isAnnotated) || (tokens.length > 0 && !attention[0] && !alignments[0]);
  return (
    <>
      {isTooLong && (
        <p class="notice">Texts of more than {formatCount(MOST_TOKENS)} tokens are not drawn. The JSON has it all.</p>
      )}
      {result.warnings?.map(({ message }, i) => (
        <p key={i} class="notice">
          {message}
        </p>
      ))}
      {chunks.length > 0 && (
        <Panel title="Structure" hint="Each arc points at a head. What is dashed has not been heard yet.">
          <Arcs result={result} language={source} />
        </Panel>
      )}
      {showsTokens && (
        <Panel title="Tokens">
          <Tokens tokens={tokens} language={source} />
        </Panel>
      )}
      <Panel title="Candidates" hint={target && 'With their scores; higher is better.'}>
        {result.candidates.length === 0 && <p class="muted">None yet.</p>}
        <Candidates result={result} language={target ?? source} asScores={target !== undefined} />
      </Panel>
      {outputs.some(isAnnotated) && (
        <Panel title="The best candidate, by token">
          <Tokens tokens={outputs} language={target ?? source} />
        </Panel>
      )}
      {alignments.length > 0 && (
        <Panel title="Alignment">
          <Alignments result={result} languages={languages} />
        </Panel>
      )}
      {attention.length > 0 && (
        <Panel title="Attention" hint="The stronger the colour, the more a token counted.">
          <Attention result={result} language={source} />
        </Panel>
      )}
      <Json result={result} />
    </>
  );
}
