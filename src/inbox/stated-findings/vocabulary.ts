/** Regular expression sources for one language, each matched against one lower-case sentence. */
export interface PhraseList {
  /** The author left a problem for later. */
  unfixed: string[];
  /** The author left something as it was, which may be a problem or just other code. */
  untouched: string[];
  /** The matter does not come from this change. */
  unrelated: string[];
  /** The author turns from the task to something seen on the way. */
  aside: string[];
  /** A heading or lead-in whose list holds open problems. */
  openList: string[];
  /** Names a problem without saying what it is. */
  problem: string[];
  /** Behaviour that is wrong in any context. */
  fault: string[];
  /** Behaviour that is wrong in some contexts. */
  symptom: string[];
  fixed: string[];
  /** Nothing is wrong: a denial, or behaviour that is meant. */
  harmless: string[];
  /** A hypothetical, an example, or someone else's words. */
  unasserted: string[];
  /** Tells what caused something, as the account of a finished fix does. */
  diagnosis: string[];
  /** Turns a remark into advice, or goes on to what was done about it. */
  qualifier: string[];
  offer: string[];
  /** The board has it already. */
  recorded: string[];
  /** Starts a sentence that goes on about the one before it. */
  backReference: string[];
  /** Words that carry no detail of their own. */
  filler: string[];
  /** Words ahead of the defect that a title drops. */
  leadIn: string[];
  question: string[];
  feature: string[];
  observation: string[];
}
