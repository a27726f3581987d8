export * from './file-listing.ts';
export * from './find-files.ts';
export * from './replace-text.ts';
export * from './ripgrep.ts';
export * from './search-text.ts';
