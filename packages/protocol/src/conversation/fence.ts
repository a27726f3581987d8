/** More backticks than the text has in a row. */
export function ticksAround(text: string, fewest: number): string {
  const runs = text.match(/`+/g) ?? [];
  return '`'.repeat(runs.reduce((most, run) => Math.max(most, run.length + 1), fewest));
}

/** A Markdown code block that nothing in the text can close. */
export function fencedCode(text: string, language = ''): string {
  const fence = ticksAround(text, 3);
  return `${fence}${language}\n${text.replace(/\n$/, '')}\n${fence}`;
}
