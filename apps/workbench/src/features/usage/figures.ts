import { count, dayOf, formatCost, tokensIn, type UsageTotals } from '@codalus/protocol';

export const TOKEN_KINDS = [
  { key: 'input', label: 'Input' },
  { key: 'cacheRead', label: 'Cache read' },
  { key: 'cacheWrite', label: 'Cache write' },
  { key: 'output', label: 'Output' },
] as const;

export const compact = (amount: number): string =>
  amount.toLocaleString('en', { notation: 'compact', maximumSignificantDigits: 3 });

/** A plus says that some of it has no price. */
export function costText({ cost, unpriced }: UsageTotals): string {
  return cost === undefined ? '—' : `${formatCost(cost)}${unpriced > 0 ? '+' : ''}`;
}

export function summaryOf(totals: UsageTotals | undefined): string {
  if (!totals) return 'no requests';
  const cost = totals.cost === undefined ? [] : [costText(totals)];
  return [count(tokensIn(totals), 'token'), count(totals.requests, 'request'), ...cost].join(', ');
}

/** At noon, which every local day has. */
export const dateOf = (day: string): Date => new Date(`${day}T12:00`);

export function daysAfter(day: string, days: number): string {
  const date = dateOf(day);
  date.setDate(date.getDate() + days);
  return dayOf(date);
}

export function daysFrom(first: string, last: string): string[] {
  const days: string[] = [];
  for (let day = first; day <= last; day = daysAfter(day, 1)) days.push(day);
  return days;
}

export function dayName(day: string, options: Intl.DateTimeFormatOptions = { dateStyle: 'medium' }): string {
  return dateOf(day).toLocaleDateString('en', options);
}
