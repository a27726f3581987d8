import fc from 'fast-check';

/** The same cases in every run. `CODALUS_FUZZ=50` tries fifty times as many, and other ones. */
export function seeded(runs = 300): { seed: number; numRuns: number } {
  const times = Number(process.env.CODALUS_FUZZ) || 1;
  return { seed: times, numRuns: runs * times };
}

/** Names that every object has, so that a careless table finds something under them. */
export const INHERITED = ['constructor', '__proto__', 'toString'];
const MARKS = [...'(){}[]<>"\'`\\/*#$@:;,.= \t\n\n\0😀', '\r\n', '\uD800', '//', '/*', '"""', '1', ...INHERITED];

/** A few of these words and nothing else. */
export function runOf(...words: string[]): fc.Arbitrary<string> {
  return fc.array(fc.constantFrom(...words), { maxLength: 12, size: 'max' }).map((parts) => parts.join(''));
}

/** Random text hardly gets past a parser's first test, so it is made of the format's own words, among marks. */
export function textOf(...words: string[]): fc.Arbitrary<string> {
  return fc
    .array(fc.oneof(fc.constantFrom(...words), fc.constantFrom(...MARKS)), { maxLength: 60, size: 'max' })
    .map((parts) => parts.join(''));
}

/** The sizes of a stream's chunks, for `cut`. */
export const chunkSizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 });

export function cut<Whole extends { length: number; slice(from: number, to: number): Whole }>(
  whole: Whole,
  sizes: number[],
): Whole[] {
  const chunks: Whole[] = [];
  for (let at = 0; at < whole.length; ) {
    const end = at + (sizes[chunks.length % sizes.length] ?? 1);
    chunks.push(whole.slice(at, end));
    at = end;
  }
  return chunks;
}

const stray = fc.oneof(
  fc.constantFrom(undefined, null, true, 0, -1, 7, 1.5, '', '7', [], [null], {}, { toString: 1 }, ...INHERITED),
  fc.jsonValue({ maxDepth: 1 }),
);

type Holder = Record<string, unknown>;

function placesIn(value: unknown): [Holder, string][] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, part]) => [[value as Holder, key], ...placesIn(part)]);
}

/** The sample with up to three of its parts, at any depth, left out, replaced or given an inherited name. */
export function mutated(sample: object): fc.Arbitrary<unknown> {
  const name = fc.oneof({ arbitrary: fc.constant(undefined), weight: 9 }, fc.constantFrom(...INHERITED));
  const change = fc.tuple(fc.noBias(fc.nat()), stray, name);
  return fc.array(change, { minLength: 1, maxLength: 3 }).map((changes) => {
    const copy: unknown = JSON.parse(JSON.stringify(sample));
    const places = placesIn(copy);
    for (const [at, value, otherName] of changes) {
      const [holder, key] = places[at % places.length] as [Holder, string];
      const property = { value: otherName ? holder[key] : value, enumerable: true, configurable: true };
      Object.defineProperty(holder, otherName ?? key, property);
    }
    return JSON.parse(JSON.stringify(copy));
  });
}

/** What the work gives, or undefined where it fails with one of these codes. */
export async function unlessRefused<T>(work: () => T | Promise<T>, ...codes: string[]): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    if (codes.includes(Object(error).code)) return undefined;
    throw error;
  }
}
