import { stripVTControlCharacters } from 'node:util';

/** A line of progress may be printed again too, while a program tidies up. */
const PROMPT_END = /[$#>]$/;

function lastLineOf(output: string): string {
  return (
    stripVTControlCharacters(output)
      .split(/[\r\n]/)
      .at(-1)
      ?.trim() ?? ''
  );
}

/** Whether `output` ends, on a new line, in a prompt that one of the `earlier` lines ended in as well. */
export function isPromptAgain(output: string, earlier: Iterable<string>): boolean {
  const line = lastLineOf(output);
  return output.includes('\n') && PROMPT_END.test(line) && Array.from(earlier, lastLineOf).includes(line);
}
