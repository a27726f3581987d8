/** Opens a web page in the user's browser. The page learns nothing of this one. */
export function openInBrowser(address: string | undefined): void {
  window.open(address, '_blank', 'noopener,noreferrer');
}
