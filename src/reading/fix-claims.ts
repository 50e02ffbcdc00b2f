import { ID_IN_PROSE_SOURCE, normalizeId } from '../records/ids.ts';

export interface FixClaim {
  id: string;
  /** A word on its line which suggests that the id is a linter's rule, such as "ruff" beside B006. */
  linter?: string;
}

const ID = String.raw`#?${ID_IN_PROSE_SOURCE}\b(?![-.]\w|['’]s)`;
const IDS = `${ID}(?:(?: *[,&/+] *(?:and )?| and | )${ID})*`;
const VERB = String.raw`\b(fix(?:e[sd])?|close[sd]?|resolve[sd]?)`;
const CLAIM = new RegExp(String.raw`${VERB}(?:\(|:? +(?:(?:bugs?|features?|issues?|entry) )?[[\`]?)(${IDS})`, 'gi');
const SENTENCE_END = /[.!;](?: |$)/;
/** "Fix" and "fixed" are claims only here. Elsewhere they are a plan ("to fix") or about another commit. */
const CLAUSE_START = /(?:^[\s*-]*|[,:([\]–—-] *|\b(?:and|also) )$/i;
const HEDGE_BEFORE =
  /\b(?:not|never|no longer|partial(?:ly)?|partly|mostly|almost|half|maybe|probably|possibly|hopefully)[ ,:]*(?:\w+ )?$|^\W*(?:wip|todo|if|once|until)\b|\b(?:todo|later|next|that|whether|if) *:? *$|^\s*>|["“]$/i;
const HEDGE_AFTER =
  /^[\s,:()\]`-]*(?:only )?(?:partially|partly|in part|partial\)|partial fix|part \d|wip\b|later\b|is not|isn't)|^\)?\?/i;
const LINTER = /\b(?:ruff|flake8|bugbear|bandit|pyflakes|pylint|noqa|lint|violation)/i;

/** The entries that a commit message says it fixes: "Fixes B002", "fix(B002): …", "Closes B002, B003". */
export function readFixClaims(message: string): FixClaim[] {
  return message.split('\n').flatMap((line) =>
    [...line.matchAll(CLAIM)].flatMap(({ 0: whole, 1: verb = '', 2: ids = '', index }) => {
      const before = line.slice(0, index).split(SENTENCE_END).at(-1) ?? '';
      const isStated = /s$/i.test(verb) || CLAUSE_START.test(before);
      if (!isStated || HEDGE_BEFORE.test(before) || HEDGE_AFTER.test(line.slice(index + whole.length))) return [];
      const linter = LINTER.exec(line)?.[0].toLowerCase();
      return (ids.match(/[a-z]\d+/gi) ?? []).map((id) => ({ id: normalizeId(id), linter }));
    }),
  );
}
