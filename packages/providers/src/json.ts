/** Undefined unless the text is one whole JSON object. */
export function parseObject(json: string | undefined): Record<string, unknown> | undefined {
  try {
    const value = JSON.parse(json ?? '');
    return typeof value === 'object' && value !== null && !Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
