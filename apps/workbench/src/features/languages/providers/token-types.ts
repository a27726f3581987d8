/** The kinds of name that the theme has colours for. Keywords, strings and the like are left to the grammar. */
export const TOKEN_TYPES =
  'namespace type class enum interface struct typeParameter parameter variable property enumMember function method macro decorator'.split(
    ' ',
  );

/** Past this, Monaco's grammars leave a line plain too: its thousands of spans would be built again for each key. */
const LONGEST_LINE = 20_000;

/**
 * Renumbers a server's tokens for `TOKEN_TYPES`. Monaco would draw any other type as plain text, so those are dropped.
 * Lines count from 0.
 */
export function knownTokens(
  data: readonly number[],
  serverTypes: readonly string[],
  lengthOf: (line: number) => number,
): Uint32Array {
  const renumbered = serverTypes.map((type) => TOKEN_TYPES.indexOf(type));
  const kept: number[] = [];
  // Each token is five numbers, and its place is relative to the one before.
  let [lines, columns] = [0, 0];
  let [line, isPlain] = [0, lengthOf(0) >= LONGEST_LINE];
  for (let at = 0; at + 4 < data.length; at += 5) {
    const [lineStep = 0, columnStep = 0, length = 0, type = 0] = data.slice(at, at + 4);
    lines += lineStep;
    line += lineStep;
    if (lineStep > 0) isPlain = lengthOf(line) >= LONGEST_LINE;
    columns = lineStep > 0 ? columnStep : columns + columnStep;
    const known = renumbered[type] ?? -1;
    if (known < 0 || isPlain) continue;
    kept.push(lines, columns, length, known, 0);
    [lines, columns] = [0, 0];
  }
  return Uint32Array.from(kept);
}
