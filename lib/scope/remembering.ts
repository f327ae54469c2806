const MAX_REMEMBERED_LENGTH = 500;

/** A pure function that answers again from memory. Once that is full it starts afresh. */
export function remembering<Answer extends object>(
  compute: (text: string) => Answer,
  capacity: number,
): (text: string) => Readonly<Answer> {
  const answers = new Map<string, Answer>();
  return (text) => {
    if (text.length > MAX_REMEMBERED_LENGTH) return compute(text);
    let answer = answers.get(text);
    if (answer === undefined) {
      if (answers.size === capacity) answers.clear();
      answers.set(text, (answer = compute(text)));
    }
    return answer;
  };
}
