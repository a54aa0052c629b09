// The choice of a pair of languages.

import { type LanguagePair, languageName } from '../languages.ts';

interface Props {
  pair: LanguagePair;
  /** The tags that each side may have. */
  sources: readonly string[];
  targets: readonly string[];
  onChoose(pair: LanguagePair): void;
}

export function PairSelect({ pair, sources, targets, onChoose }: Props) {
  function choose(side: number, tag: string): void {
    const [source, target] = pair;
    // Choosing the other side's language turns the pair round.
    if (tag === pair[1 - side] && sources.includes(target || tag)) onChoose([target, source]);
    else onChoose(side === 0 ? [tag, target] : [source, tag]);
  }
  const select = (label: string, side: number, tags: readonly string[]) => (
    <label class="field">
      {label}
      <select value={pair[side]} onChange={(event) => choose(side, event.currentTarget.value)}>
        <option value="" disabled>
          Choose…
        </option>
        {tags
          .map((tag) => ({ tag, name: languageName(tag) }))
          .sort((a, b) => a.name.localeCompare(b.name))
          .map(({ tag, name }) => (
            <option key={tag} value={tag}>
              {name}
            </option>
          ))}
      </select>
    </label>
  );
  return (
    <div class="pair">
      {select('From', 0, sources)}
      {select('Into', 1, targets)}
    </div>
  );
}
