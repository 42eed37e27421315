const CLOSING_PARAGRAPHS = 3;
const QUESTION_CHARACTERS = 2000;

const FENCED_CODE = /^ {0,3}(```|~~~)[\s\S]*?(^ {0,3}\1.*$|(?![\s\S]))/gm;
/** A question mark in any of these is not the agent's own question. */
const NOT_PROSE = /`[^`\n]*`|https?:\/\/\S+|"[^"\n]*"|“[^”\n]*”|^ {0,3}(#{1,6} |>|\|).*$/gm;
const QUESTION = /[\p{L}\p{N}`)）*_]\?[*_)]*(\s|$)|？/u;
const REQUEST =
  /\b(let me know|tell me) (which|what|whether|where|how)\b|\bplease (confirm|clarify|specify|provide|choose)\b|请(确认|告诉|提供|选择)/i;

/** The closing words of a reply from its question on, or null if it does not close by asking something. */
export function closingQuestion(reply: string) {
  const paragraphs = reply
    .replaceAll('\r\n', '\n')
    .replace(FENCED_CODE, '')
    .split(/\n\s*\n/)
    .filter((paragraph) => paragraph.trim() !== '')
    .slice(-CLOSING_PARAGRAPHS);
  const first = paragraphs.findIndex((paragraph) => {
    const prose = paragraph.replace(NOT_PROSE, '`');
    return QUESTION.test(prose) || REQUEST.test(prose);
  });
  if (first === -1) return null;
  return paragraphs.slice(first).join('\n\n').trim().slice(-QUESTION_CHARACTERS).toWellFormed();
}
