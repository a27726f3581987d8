import { convert } from 'html-to-text';

export interface Page {
  html: string;
  origin: string;
}

export function pageText({ html, origin }: Page): string {
  const headings = ['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((selector) => ({
    selector,
    options: { uppercase: false },
  }));
  return convert(html, {
    wordwrap: false,
    limits: { maxDepth: 100 },
    selectors: [
      ...headings,
      ...['img', 'nav', 'svg', 'template', 'noscript'].map((selector) => ({ selector, format: 'skip' })),
      { selector: 'a', options: { baseUrl: origin, hideLinkHrefIfSameAsText: true } },
      { selector: 'tr', format: 'block', options: { leadingLineBreaks: 1, trailingLineBreaks: 1 } },
      ...['td', 'th'].map((selector) => ({
        selector,
        format: 'inlineSurround',
        options: { prefix: '', suffix: ' | ' },
      })),
    ],
  });
}
