function unquote(value: string): string {
  const [uncommented = ''] = /^(?:"(?:\\.|[^"\\])*"|\\.|[^"#;\\])*/.exec(value) ?? [];
  return uncommented.trim().replace(/\\(.)|"/g, '$1');
}

/** Each entry with its lower-case name, such as `core.ignorecase`. Subsections are left out of the name. */
export function* gitConfigEntries(text: string): Generator<[name: string, value: string]> {
  let section = '';
  for (const line of text.replace(/\\\r?\n/g, '').split(/\r?\n/)) {
    const header = /^\s*\[([\w.-]+)(?:\s+"(?:\\.|[^"\\])*")?\]/.exec(line);
    section = header?.[1] ?? section;
    const [, key, value = 'true'] = /^\s*([a-z][\w-]*)\s*(?:=(.*))?/i.exec(line.slice(header?.[0].length)) ?? [];
    if (key) yield [`${section}.${key}`.toLowerCase(), unquote(value)];
  }
}
