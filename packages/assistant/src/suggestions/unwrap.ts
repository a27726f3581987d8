/** A stretch of an answer. Once it has `ended`, nothing more can be added to it. */
export interface Piece {
  text: string;
  ended: boolean;
}

export const NOTHING_YET: Piece = { text: '', ended: false };

const FENCE = /^[ \t]*(`{3,}|~{3,}(?!~))[^\n`]*\n/m;
const TALK =
  /^\s*(sure|certainly|of course|okay|sorry|unfortunately|here(['’]s| is| are)|i(['’](m|ll|ve|d)| (am|can|cannot|can['’]t|will|would|need|think|don['’]t|do))|it (looks|seems)|based on|as an ai|to complete|the (completion|completed|missing|code|following))[ ,!.:]/i;
/** A capital and then several plain words: no statement of a programming language starts like that. */
const SENTENCE =
  /^\s*(\*\*)?[A-Z][a-z']*[,:!]?(\*\*)?( (`[^`]+`|[\w'’]+)[,.]?){3}|^\s*(\*\*)?(Explanation|Note|Output)\b[*:]/;

/** The text up to where `pattern` first matches. */
export function until(piece: Piece, pattern: RegExp): Piece {
  const at = piece.text.search(pattern);
  return at < 0 ? piece : { text: piece.text.slice(0, at), ended: true };
}

/**
 * The code in a chat model's answer, without tags, fences and the talk around it. Where sentences belong, as in
 * Markdown or a comment, only the usual openings of a reply count as talk.
 */
export function unwrap(answer: Piece, sentencesBelong: boolean): Piece {
  const tag = answer.text.indexOf('<insert>');
  if (tag >= 0) {
    const inside = until({ ...answer, text: answer.text.slice(tag + '<insert>'.length) }, /<\/insert>/);
    if (!sentencesBelong && /^\s*```/.test(inside.text)) return unwrap(inside, false);
    return inside.ended ? inside : { ...inside, text: inside.text.replace(/<(\/[a-z]*)?$/, '') };
  }
  const fence = FENCE.exec(answer.text);
  const lead = answer.text.slice(0, fence?.index);
  const talks =
    TALK.test(lead) || (!sentencesBelong && (SENTENCE.test(lead) || /^\s*[A-Z][a-z]+( \w+)*[.:!]\s/.test(`${lead} `)));
  if (fence && (talks || lead.trim() === '')) {
    const body = { ...answer, text: answer.text.slice(fence.index + fence[0].length) };
    return until(body, new RegExp(`(^|\n)[ \t]*${fence[1]}`));
  }
  if (talks || /^\s*(```|~~~|<(i[a-z]*)?$)/.test(answer.text)) return { ...NOTHING_YET, ended: answer.ended };
  const bare = until(answer, /<\/insert>|\n[ \t]*```/);
  if (sentencesBelong) return bare;
  const lines = bare.text.split('\n');
  const remark = lines.findIndex(
    (line, index) => index > 0 && /^\S/.test(line) && (TALK.test(line) || SENTENCE.test(line)),
  );
  return remark < 0 ? bare : { text: lines.slice(0, remark).join('\n'), ended: true };
}
