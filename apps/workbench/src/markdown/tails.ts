/** A string that was built by appending is copied whole when any part of it is read. Its tail spares that. */
export interface GrowingText {
  text: string;
  /** The end of `text`, where that is at hand. */
  tail?: string;
}

/** The text from that place on. */
export function textFrom(growing: GrowingText, start: number): string {
  const { text, tail = '' } = growing;
  const tailStart = text.length - tail.length;
  return start >= tailStart ? tail.slice(start - tailStart) : text.slice(start);
}
