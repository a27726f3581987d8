import * as z from 'zod';
import { setting } from './definition.ts';

const general = { scope: 'user', page: 'AI' } as const;

export const suggestionsSettings = {
  'ai.completions.enabled': setting({
    ...general,
    schema: z.boolean(),
    default: false,
    title: 'Inline Suggestions',
    description: 'Suggests code as you type. At each pause it sends 6,000 characters before the caret and 2,000 after.',
  }),
  'ai.completions.model': setting({
    ...general,
    schema: z.string(),
    default: '',
    title: 'Inline Suggestions Model',
    description: "The model for inline suggestions, or PROVIDER:MODEL. Empty is the chat's.",
  }),
  'ai.completions.delayMilliseconds': setting({
    ...general,
    schema: z.int().min(0).max(60_000),
    default: 400,
    title: 'Inline Suggestions Delay',
    description: 'The pause in typing before a suggestion is asked for, in milliseconds.',
  }),
  'ai.completions.openFiles': setting({
    ...general,
    schema: z.boolean(),
    default: false,
    title: 'Inline Suggestions from Open Files',
    description: 'Also sends the passages of your other open files that are most like the code at the caret.',
  }),
  'ai.completions.api': setting({
    ...general,
    schema: z.enum(['auto', 'chat', 'completions']),
    default: 'auto',
    title: 'Inline Suggestions API',
    description:
      'With auto, the server fills the gap itself where it is known to. Choose completions for another server whose /completions takes a suffix.',
  }),
  'ai.nextEdit.enabled': setting({
    ...general,
    schema: z.boolean(),
    default: false,
    title: 'Next Edit Suggestions',
    description: 'Predicts your next edit. It sends your last few edits, and 40 lines above and below the caret.',
  }),
  'ai.nextEdit.model': setting({
    ...general,
    schema: z.string(),
    default: '',
    title: 'Next Edit Suggestions Model',
    description:
      "The model for next edit suggestions, or PROVIDER:MODEL. It must be able to chat. Empty is the chat's.",
  }),
};
