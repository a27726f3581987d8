import { expect, test } from 'vitest';
import { isPromptAgain } from './prompts.ts';

test.each([
  ['sh', '$ ', '^C\r\n$ ', true],
  ['bash', '\x1b[?2004hbash-5.2$ ', '^C\x1b[?2004l\r\x1b[?2004h\x1b[?2004l\r\r\n\x1b[?2004hbash-5.2$ ', true],
  ['Python', '>>> ', '\r\nKeyboardInterrupt\r\n>>> ', true],
  ['Node', '\x1b[1G\x1b[0J> \x1b[3G', '\r\n(To exit, press Ctrl+C again)\r\n\x1b[1G\x1b[0J> \x1b[3G', true],
  ['a server that is closing', '', '^C\r\nClosing\r\n', false],
  ['a shell that is saving its history', '$ ', '^C\r\n$ \r\nSaving', false],
  ['a prompt that is only drawn again', '> ', '\r> ', false],
  ['progress', 'Uploading 40%', '^C\r\nUploading 40%', false],
  ['a new question', '> ', '\r\nSave first? >', false],
])('what Ctrl+C brings from %s', (_, before, output, expected) => {
  expect(isPromptAgain(output, ['Name: ', before])).toBe(expected);
});
