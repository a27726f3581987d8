const MODIFIERS = ['Ctrl', 'Shift', 'Alt', 'Cmd'] as const;

const ALIASES: Record<string, string> = {
  control: 'Ctrl',
  meta: 'Cmd',
  win: 'Cmd',
  command: 'Cmd',
  super: 'Cmd',
  option: 'Alt',
  opt: 'Alt',
  return: 'Enter',
  del: 'Delete',
  esc: 'Escape',
  pageup: 'PageUp',
  pagedown: 'PageDown',
  ' ': 'Space',
  '+': 'Plus',
};

const PUNCTUATION: Record<string, string> = {
  Backquote: '`',
  Minus: '-',
  Equal: '=',
  BracketLeft: '[',
  BracketRight: ']',
  Backslash: '\\',
  Semicolon: ';',
  Quote: "'",
  Comma: ',',
  Period: '.',
  Slash: '/',
};

function keyName(name: string): string {
  const lower = name.toLowerCase().replace(/^arrow/, '');
  return (Object.hasOwn(ALIASES, lower) && ALIASES[lower]) || lower.charAt(0).toUpperCase() + lower.slice(1);
}

/** One spelling for each key or chord: `shift+mod+p` is `Ctrl+Shift+P`, or `Shift+Cmd+P` on macOS. */
export function normaliseKeys(keys: string, mac: boolean): string {
  const stroke = (written: string): string => {
    const names = written.split('+').map((name) => (keyName(name) === 'Mod' ? (mac ? 'Cmd' : 'Ctrl') : keyName(name)));
    // Without a misspelt modifier, the bare key would run the command, and could no longer be typed.
    const unknown = names.slice(0, -1).filter((name) => !MODIFIERS.some((modifier) => modifier === name));
    return [...MODIFIERS.filter((modifier) => names.includes(modifier)), ...unknown, names.at(-1)].join('+');
  };
  return keys
    .trim()
    .replace(/ *\+ */g, '+')
    .split(/\s+/)
    .map(stroke)
    .join(' ');
}

type KeyPress = Pick<
  KeyboardEvent,
  'key' | 'code' | 'ctrlKey' | 'shiftKey' | 'altKey' | 'metaKey' | 'getModifierState'
>;

/** Undefined for a lone modifier, and for AltGr, which types a character although Windows reports Ctrl+Alt. */
export function strokeOf(event: KeyPress): string | undefined {
  if (/^(Control|Shift|Alt|Meta)$/.test(event.key) || event.getModifierState('AltGraph')) return undefined;
  // A Latin letter or plain punctuation goes by its cap, wherever the layout puts it. The rest go by position, so
  // that shortcuts work with Shift, and in Cyrillic and Greek layouts.
  const isPunctuation = !event.shiftKey && Object.values(PUNCTUATION).includes(event.key) && !/^Digit/.test(event.code);
  const byPosition = PUNCTUATION[event.code] ?? /^(?:Key|Digit)(.)$/.exec(event.code)?.[1];
  const key = isPunctuation || /^[a-z]$/i.test(event.key) ? event.key : (byPosition ?? event.key);
  const held = [event.ctrlKey, event.shiftKey, event.altKey, event.metaKey];
  return [...MODIFIERS.filter((_, index) => held[index]), keyName(key)].join('+');
}
