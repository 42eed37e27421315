interface Named {
  id: string;
  name: string;
}

interface TextPart {
  text: string;
  /** Who it names, if it is a mention. Two people can share a name. */
  personIds: string[];
}

/** These scripts put no space between words, so a name may touch the text around it. */
const wordCharacter = String.raw`(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}_]`;
const continuesName = new RegExp(`^(?:${wordCharacter}|/)`, 'u');
const codeOrSign = new RegExp(`(\`+)[^]*?\\1|(?<!${wordCharacter})@`, 'gu');

const keyOf = (name: string) => name.trim().toLowerCase();

/** Each person's whole name, and a first name that nobody shares. */
function idsByName(people: Named[]) {
  const firstName = ({ name }: Named) => keyOf(name).split(/\s/)[0] ?? '';
  const ids = new Map<string, string[]>();
  for (const { id, name } of people) ids.set(keyOf(name), [...(ids.get(keyOf(name)) ?? []), id]);
  for (const person of people) {
    const isUnique = people.every((other) => other === person || firstName(other) !== firstName(person));
    if (isUnique) ids.set(firstName(person), [person.id]);
  }
  return ids;
}

/** Splits a text at each `@name` of one of the people. An email address, a package's scope and code are no mentions. */
export function splitAtMentions(text: string, people: Named[]): TextPart[] {
  const ids = idsByName(people);
  const longestFirst = [...ids.keys()].sort((one, other) => other.length - one.length);
  const parts: TextPart[] = [];
  let taken = 0;
  for (const { 0: found, index } of text.matchAll(codeOrSign)) {
    if (found !== '@' || index < taken) continue;
    const rest = text.slice(index + 1);
    const name = longestFirst.find(
      (each) => rest.slice(0, each.length).toLowerCase() === each && !continuesName.test(rest.slice(each.length)),
    );
    if (!name) continue;
    const end = index + 1 + name.length;
    parts.push({ text: text.slice(taken, index), personIds: [] });
    parts.push({ text: text.slice(index, end), personIds: ids.get(name) ?? [] });
    taken = end;
  }
  return [...parts, { text: text.slice(taken), personIds: [] }].filter((part) => part.text !== '');
}

export const mentionedIn = (text: string, people: Named[]) => [
  ...new Set(splitAtMentions(text, people).flatMap(({ personIds }) => personIds)),
];
