/** A command line's words, without their quotes. Nothing is expanded, and Windows paths keep their backslashes. */
export function splitWords(line: string): string[] {
  const found = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return found.map((each) => each.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}
