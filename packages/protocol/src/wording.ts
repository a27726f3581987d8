/** `1 file`, `1,200 files`. */
export function count(number: number, one: string, many = `${one}s`): string {
  // The first use of a locale costs a command 10 ms.
  const digits = Number.isInteger(number) && number < 1000 ? number : number.toLocaleString('en');
  return `${digits} ${number === 1 ? one : many}`;
}

export function formatSize(bytes: number): string {
  const [unit, size] = bytes < 2 ** 10 ? ['bytes', 1] : bytes < 2 ** 20 ? ['KB', 2 ** 10] : ['MB', 2 ** 20];
  return `${(bytes / size).toLocaleString('en', { maximumFractionDigits: 1 })} ${unit}`;
}

/** Such as `2 failed, 40 passed`. */
export function describeTestCounts(counts: Record<'passed' | 'failed' | 'skipped', number>): string {
  const states = (['failed', 'passed', 'skipped'] as const).filter((state) => counts[state] > 0);
  return states.map((state) => `${counts[state].toLocaleString('en')} ${state}`).join(', ') || 'no results';
}
