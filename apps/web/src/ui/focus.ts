// When the control that has the focus goes away, the focus moves to its nearest neighbour, and not to the page's start.

/** No text field, which would raise a phone's keyboard. */
const CONTROLS = 'a[href], button:enabled, select:enabled, summary, [tabindex="0"]';

export function keepFocusNear(): void {
  let focused: HTMLElement | undefined;
  /** A range stays where its element was. */
  const place = document.createRange();
  addEventListener('focusin', ({ target }) => {
    focused = target instanceof HTMLElement && target.parentNode ? target : undefined;
    if (focused) place.selectNode(focused);
  });
  addEventListener('pointerdown', ({ target }) => {
    if (!focused?.contains(target as Node)) focused = undefined;
  });

  new MutationObserver(() => {
    if (!focused || (focused.isConnected && !focused.matches(':disabled'))) return;
    if (document.activeElement !== document.body && document.activeElement !== focused) return;
    focused = undefined;
    for (let around = place.startContainer as Element | null; around; around = around.parentElement) {
      const controls = [...around.querySelectorAll<HTMLElement>(CONTROLS)].filter((own) => own.checkVisibility());
      const nearest = controls.find((own) => place.comparePoint(own, 0) >= 0) ?? controls.at(-1);
      if (nearest) return nearest.focus({ preventScroll: true });
    }
  }).observe(document.body, { childList: true, subtree: true, attributeFilter: ['disabled'] });
}
