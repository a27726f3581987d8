import { figure } from '@codalus/protocol';
import type { ClearedPart } from '../context/parts.ts';
import type { RequestDescription, RequestResult } from './request.ts';

// These lines hold names and numbers only. No content, and no provider's message, which could quote some.

/** Without `Intl`, whose start would slow a one-off question down. */
export function localTime(date: Date): string {
  const shifted = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 19).replace('T', ' ');
}

function size(characters: number, redactions: number): string {
  return `${figure(characters)} characters${redactions > 0 ? `, ${figure(redactions)} redacted` : ''}`;
}

function sentLine({ label, lines, text, cut, fullLength, redactions, picture }: ClearedPart): string {
  if (picture) return `  sent: ${label} (a picture)`;
  const name = lines ? `${label}, lines ${lines.first}-${lines.last}` : label;
  return `  sent: ${name} (${size(text.length, redactions)}${cut ? `, cut from ${figure(fullLength)}` : ''})`;
}

export function openingLines(number: number, description: RequestDescription): string[] {
  const { feature, provider, model, characters, context, redactions = 0 } = description;
  return [
    `#${number} ${feature}: ${provider}, ${model} (${size(characters, redactions + (context?.redactions ?? 0))})`,
    ...(context?.parts ?? []).map(sentLine),
    ...(context?.leftOut ?? []).map(({ label, reason }) => `  not sent: ${label} (${reason})`),
  ];
}

const tokenNames = { input: 'in', output: 'out', cacheRead: 'read from cache', cacheWrite: 'written to cache' };

export function closingLine(number: number, { outcome, code, tokens }: RequestResult, milliseconds: number): string {
  const counts = Object.entries(tokenNames).flatMap(([key, name]) => {
    const amount = tokens?.[key as keyof typeof tokenNames];
    return amount === undefined || (amount === 0 && key.startsWith('cache')) ? [] : `${figure(amount)} ${name}`;
  });
  const usage = counts.length > 0 ? `tokens: ${counts.join(', ')}` : 'no tokens reported';
  return `#${number} ${outcome}${code ? ` (${code})` : ''} after ${(milliseconds / 1000).toFixed(1)} s, ${usage}`;
}
