/** `1,200`. A whole number does without `Intl`, whose start costs a command 10 ms. */
export function figure(number: number): string {
  return Number.isInteger(number) ? String(number).replace(/\B(?=(\d{3})+$)/g, ',') : number.toLocaleString('en');
}

/** `1 file`, `1,200 files`. */
export function count(number: number, one: string, many = `${one}s`): string {
  return `${figure(number)} ${number === 1 ? one : many}`;
}

export function formatSize(bytes: number): string {
  const [unit, size] = bytes < 2 ** 10 ? ['bytes', 1] : bytes < 2 ** 20 ? ['KB', 2 ** 10] : ['MB', 2 ** 20];
  return `${(bytes / size).toLocaleString('en', { maximumFractionDigits: 1 })} ${unit}`;
}

/** Such as `2 failed, 40 passed`. */
export function describeTestCounts(counts: Record<'passed' | 'failed' | 'skipped', number>): string {
  const states = (['failed', 'passed', 'skipped'] as const).filter((state) => counts[state] > 0);
  return states.map((state) => `${figure(counts[state])} ${state}`).join(', ') || 'no results';
}
