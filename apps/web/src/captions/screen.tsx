// The captions as an audience reads them, on the page or across the whole screen.

import { useSignal } from '@preact/signals';
import type { Caption } from 'foreword/embed';
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import { inLanguage, spacesSentences } from '../languages.ts';

function Sentence({
  caption: { committed, correction },
  gap,
  isFirst,
}: {
  caption: Caption;
  gap: string;
  isFirst: boolean;
}) {
  const lead = isFirst ? '' : gap;
  if (!correction) return <span>{committed && lead + committed}</span>;
  return (
    <span>
      {lead}
      <del>{correction.said}</del>
      {`${gap}—${gap}`}
      <ins>{committed}</ins>
    </span>
  );
}

/** The whole page takes the screen, under the captions, so that typing and dictation still reach its field. */
function useRoom() {
  const isOn = useSignal(false);
  useEffect(() => {
    if (!isOn.value) return;
    const listening = new AbortController();
    const leaveIf = (condition: boolean) => {
      if (condition) isOn.value = false;
    };
    document.addEventListener('fullscreenchange', () => leaveIf(!document.fullscreenElement), listening);
    document.addEventListener('keydown', ({ key }) => leaveIf(key === 'Escape'), listening);
    return () => {
      listening.abort();
      if (document.fullscreenElement) void document.exitFullscreen();
    };
  }, [isOn.value]);

  function toggle(): void {
    isOn.value = !isOn.value;
    if (!isOn.value) return;
    // Where the browser refuses, as on an iPhone, the captions still fill the window.
    document.documentElement.requestFullscreen?.().catch(() => {});
    document.getElementById('sentence')?.focus();
  }
  return { isOn: isOn.value, toggle };
}

export function CaptionScreen({ captions, language = '' }: { captions: readonly Caption[]; language?: string }) {
  const room = useRoom();
  const box = useRef<HTMLElement>(null);
  const gap = spacesSentences(language) ? ' ' : '';
  const last = captions.at(-1);
  useLayoutEffect(() => {
    const showNewest = () => box.current?.scrollTo(0, box.current.scrollHeight);
    const resized = new ResizeObserver(showNewest);
    resized.observe(box.current!);
    showNewest();
    return () => resized.disconnect();
  }, [captions]);
  return (
    <div class={`card stack screen ${room.isOn ? 'room' : ''}`}>
      <div class="row baseline">
        <h2 id="caption-title">Caption</h2>
        <p class="muted small hint">Words in italics may still change. A correction strikes out what was wrong.</p>
        <button type="button" class="quiet" onClick={room.toggle}>
          {room.isOn ? 'Leave full screen' : 'Full screen'}
        </button>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls has to take the focus. */}
      <section ref={box} class="caption" aria-labelledby="caption-title" tabIndex={0} {...inLanguage(language)}>
        <span role="log">
          {captions.map((caption, at) => (
            <Sentence key={at} caption={caption} gap={gap} isFirst={at === 0} />
          ))}
        </span>
        <i class="tail">{last && (last.committed === '' ? gap : '') + last.tentative}</i>
      </section>
    </div>
  );
}
