import type { Prompt } from '@codalus/chat';
import type { LeftOutPart } from '@codalus/gate';
import { codeOf, messageOf } from '@codalus/protocol';
import { fit, messagesOf } from './compaction/fitting.ts';
import { withStepsAsText } from './compaction/layout.ts';
import { isCountOf, windowIn } from './compaction/window.ts';
import { overheadOf, type Response, requestReply } from './request.ts';
import { type Checked, checkHistory, keepCompaction, type Offer, offerOf, showUse, type Work } from './work.ts';

/** Of a request that the server refused as too long, what the next may have. */
const RETRY_SHARE = 0.6;

interface NextReply extends Response {
  offer: Offer;
  /** The files that were kept out of the request. */
  hidden: LeftOutPart[];
}

function onceEach(parts: LeftOutPart[]): LeftOutPart[] {
  return [...new Map(parts.map((part) => [part.label, part])).values()];
}

/** The offer for another try after a refusal, if a shorter request can be made. */
async function smallerOffer(
  work: Work,
  { material, marks }: Checked,
  size: number,
  refusal: string,
): Promise<Offer | undefined> {
  const { learned } = work;
  learned.window = windowIn(refusal) ?? learned.window;
  let offer = await offerOf(work);
  if (offer.room >= size) {
    learned.room = Math.floor(size * RETRY_SHARE);
    offer = await offerOf(work);
  }
  return fit(material, marks, offer.room).layout.size < size ? offer : undefined;
}

/** Asks the model, with a history that is fitted to its window. What the server refuses is made to fit, and sent again. */
export async function nextReply(work: Work, prompt: Prompt, firstOffer: Offer): Promise<NextReply> {
  const { gate, model, turn, learned } = work;
  const knownRoom = learned.room;
  const fresh =
    work.rounds.length === 0 ? prompt : { context: { parts: [], leftOut: [], redactions: 0 }, redactions: 0 };

  for (let offer = firstOffer; ; ) {
    const checked = await checkHistory(work, offer, prompt);
    const { material, hidden } = checked;
    const fitted = fit(material, checked.marks, offer.room);
    const withdrawn = onceEach(material.exchanges.flatMap((each) => each.withdrawn));
    if (withdrawn.length > 0)
      work.tell(`No longer sent, along with the answers about it: ${withdrawn.map(({ label }) => label).join(', ')}.`);
    showUse(work, offer, fitted);

    const { drafts } = fitted.layout;
    const messages = await messagesOf(gate, offer.runnable.length > 0 ? drafts : drafts.map(withStepsAsText));
    const request = {
      system: offer.system,
      tools: offer.tools,
      messages,
      effort: turn.options.effort,
      maySearch: !work.instructions,
    };
    const context = { ...fresh.context, leftOut: onceEach([...fresh.context.leftOut, ...withdrawn]) };
    const response = await requestReply(gate, model, turn, request, { context, redactions: fresh.redactions });
    const { text, usage, finish } = response;
    const refusal = text === '' ? codeOf(finish.error) : undefined;

    if (refusal === 'too-long') {
      const smaller = await smallerOffer(work, checked, fitted.layout.size, messageOf(finish.error));
      if (smaller) {
        offer = smaller;
        continue;
      }
      // The question itself is too long, which is no reason to give up any of the history.
      learned.room = knownRoom;
      return { ...response, offer, hidden };
    }
    if (refusal === 'no-pictures' && !work.refusesPictures && !prompt.context.parts.some(({ picture }) => picture)) {
      work.refusesPictures = true;
      work.tell(`${model.id} takes no pictures, so the earlier ones are left out.`);
      continue;
    }

    const characters = overheadOf(offer) + fitted.layout.size;
    const counted = isCountOf(characters, usage?.input) ? usage.input : undefined;
    if (counted) learned.counted = { characters, tokens: counted };
    // A request that failed may have been cut down for a question that never joins the history.
    if (finish.reason !== 'failed' || text !== '') keepCompaction(work, offer, checked, fitted, 'local');
    showUse(work, offer, fitted, text.length, counted && counted + (usage?.output ?? 0));
    return { ...response, offer, hidden };
  }
}
