// Names a key press, such as `Ctrl+Shift+Z`.

const MODIFIERS = { ctrlKey: 'Ctrl', altKey: 'Alt', shiftKey: 'Shift', metaKey: 'Meta' } as const;

/** On a keyboard with no Latin letters, a key counts as the one in its place. */
export function chordOf(event: KeyboardEvent): string {
  const { key = '', code } = event;
  const place = code === 'Comma' ? ',' : /^Key(.)$/.exec(code)?.[1];
  const name = key.length > 1 ? key : key > '~' && place ? place : key.toUpperCase();
  const held = Object.entries(MODIFIERS).filter(([flag]) => event[flag as keyof typeof MODIFIERS]);
  return [...held.map(([, label]) => label), name].join('+');
}
