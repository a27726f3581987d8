import * as z from 'zod';

// Parts of schemas for what other programs send, where one odd value shouldn't cost all the rest.

/** Null, and anything else of another type, counts as absent. */
export const optional = <T extends z.ZodType>(schema: T) => schema.optional().catch(undefined);

/** The items that fit. A lone item is a list of one. */
export const listOf = <T extends z.ZodType>(item: T) =>
  z
    .unknown()
    .optional()
    .transform((given) => [given].flat().flatMap((each) => (each == null ? [] : (item.safeParse(each).data ?? []))));
