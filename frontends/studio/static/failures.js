// The two ways in which a call fails. Each message is for the designer.

/** The service understood, and said no. */
export class Refusal extends Error {}

/** The service is not there to answer. */
export class Unreachable extends Error {}

export function answerIn(reply) {
  if ("refusal" in reply) throw new Refusal(reply.refusal);
  return reply.answer;
}
