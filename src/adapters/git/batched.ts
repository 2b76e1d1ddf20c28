// Gathers calls that are made together into one, so that they share a git process.
interface Waiting<Question, Answer> {
  question: Question;
  resolve: (answer: Answer) => void;
  reject: (error: unknown) => void;
}

/**
 * Gathers the calls of one turn of the event loop into one call of `answerAll`. A flow can then ask about one file at
 * a time, for many files at once, and start one git process instead of one for each.
 */
export function batched<Question, Answer>(
  answerAll: (questions: Question[]) => Promise<Answer[]>,
): (question: Question) => Promise<Answer> {
  const waiting: Waiting<Question, Answer>[] = [];
  function answerWaiting(): void {
    const batch = waiting.splice(0);
    answerAll(batch.map(({ question }) => question)).then(
      (answers) => answers.forEach((answer, index) => batch[index]?.resolve(answer)),
      (error: unknown) => batch.forEach(({ reject }) => reject(error)),
    );
  }
  return (question) =>
    new Promise((resolve, reject) => {
      if (waiting.push({ question, resolve, reject }) === 1) setImmediate(answerWaiting);
    });
}
