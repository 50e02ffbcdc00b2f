import type { PhraseList } from './vocabulary.ts';

const words = (...alternatives: string[]): string[] => [`\\b(?:${alternatives.join('|')})\\b`];

const NOTICED = '(?:noticed?|spot(?:ted)?|found|saw|see|discovered|observed|(?:came|ran|stumbled) (?:across|into|on))';
const NOT = "(?:n't| not| never)";

export const english: PhraseList = {
  unfixed: words(
    `(?:did|have|has|had|was|were|is|are)${NOT} (?:yet |been |try to |attempt to |attempt a )?(?:fix|address|correct|tackl|investigat|get to|patch|dig|dug|look(?:ed)? into|chas)\\w*`,
    '(?:not (?:yet )?|un)(?:fixed|addressed)|(?:neither|none) of (?:which|them|these) (?:\\w+ ){1,2}(?:fixed|addressed)',
    '(?:out of|outside(?: of)?|beyond) (?:the |this |my )?(?:\\S+ )?scope|out-of-scope|not in scope',
    '(?:(?:not|isn.t) part of|outside(?: of)?) (?:this|the|what you) (?:task|change|request|ticket|pr|diff|asked)',
    '(?:worth|needs?|deserves?|warrants?|for) (?:a |an |its own |their own )(?:follow[- ]?up|separate (?:pr|fix|change|ticket|issue)|ticket|fix|pr)',
    '(?:fix|address|handl|look|track)\\w* (?:\\w+ ){0,2}separately|(?:may|might|probably) want to fix|worth fixing',
    'still (?:needs? (?:fixing|a fix)|broken)|held off|should be fixed',
  ),
  untouched: words(
    `(?:did|have|has|had|was|were)${NOT} (?:yet |been )?(?:touch|chang|modif|remov)\\w*|not (?:changed|touched)|made no changes`,
    '(?:left|leaving)(?= (?:\\S+ ){0,5}(?:alone|as[- ]is|as (?:it|they)|untouched|unchanged|in place|for (?:now|later|you)))',
    '(?:left|leaving) (?:it|that|this|them|those|these|both)|kept (?:\\w+ ){1,2}for now|not something i changed',
  ),
  unrelated: words(
    'unrelated(?! to the (?!task|change|request|fix|work))|not related|pre-?existing|predates?|existed before|existing (?:bug|issue|problem)',
    'already the case|(?:there|present|case) before (?:my|this|i)',
    'separately(?=[:,])|separate (?:bug|issue|problem)',
    'already (?=fail|broken)|(?<=(?:fails?|failing|broken) )on (?:main|master)',
  ),
  aside: words(
    "(?:i|i've|we|also) (?:also |did |just |have )?(?:noticed?|spot(?:ted)?|(?:came|ran|stumbled) (?:across|into|on))",
    '(?:i|we) also (?:found|saw|discovered|observed)|i (?:found|saw) that|(?:another|second) (?:bug|issue|problem)',
    "one (?:more|other) thing|just so you know|(?:i|i'd) (?:also )?flag",
    'heads[- ]up|by the way|btw|fyi|side ?note|(?:as an )?aside(?=[:,])|incidentally|in passing|along the way',
    'worth (?:flagging|mentioning|knowing|a look)|to flag|be aware|you should know|should mention',
    'while (?:i was )?(?:in |looking|reading|working|tracing|testing|reviewing)\\w*',
  ),
  openList: words(
    '(?:other|remaining|known|open|additional|outstanding|existing) (?:issues?|problems?|bugs?|findings?|questions?)',
    'follow[- ]?ups?|(?:things|issues|problems) (?:i )?(?:noticed|spotted)',
  ),
  problem: words(
    'bugs?|issues?|problems?|defects?|flaws?|regressions?|gaps?|failures?|concerns?|questions?|mismatches|inconsistencies',
  ),
  fault: words(
    '(?:crash|leak|hang|deadlock|overflow|panic|swallow|corrupt|clobber|bypass|contradict)(?:s|es|ed|ing)?',
    'wrong(?:ly)?|incorrect(?:ly)?|broken|stale|outdated|out of (?:date|sync)|flaky|inconsistent|mismatch\\w*',
    'twice|double[- ](?:count|charg|free|send|submit|encod|escap)\\w*|off[- ]by[- ]one|rac[ey]|races|(?:division|divides) by zero',
    '(?:sql|command|shell) injection|xss|vulnerab\\w+|typo|misspel\\w+|silently|forever|infinite|unbounded|n\\+1|not thread-safe|unsafe|insecure',
    'un(?:handled|escaped|sanitized|checked|used)|dead code|hard-?code[ds]|plain ?text|quadratic|inverted',
    'never (?:gets? )?(?:clos|releas|clear|call|check|await|validat|expir|invalidat|reset|clean|free|cancel)\\w*',
  ),
  symptom: words(
    '(?:throw|fail|break|ignor|drop|truncat|overwrit|skip|expos|los|miss|disagree|mutat|block)(?:e|s|es|ed|ing|ped)?',
    'lost|invalid|duplicat\\w+|never|deprecated|times? out|swapped|nan|lacks?|expired|unclear|only (?!asked)\\w+s',
    'instead of|rather than|even (?:when|if|though|after)|too (?:early|late|many|short|long|low|high)',
    `(?:does|do|is|are|ca|can|wo)${NOT} (?!affect|change|matter|need|related|part|touch|block|sure|caused)\\w+|cannot`,
    "(?:has|have|with|there is|there are|there's) no|without \\w+|no longer (?:exists?|match\\w*|works?)",
    'still (?:points?|refers?|references?|says?|mentions?|lists?|documents?|shows?|appears?)|(?:returns?|gives?) (?:a )?(?:404|500)',
    'assumes|(?:accepts|allows) (?:an? )?(?:empty|any|every|arbitrary)',
  ),
  fixed: words(
    `(?<!(?:${NOT}|\\ba|\\bbe|\\bun) ?(?:yet |been )?)(?:fixed|corrected|resolved|patched|repaired|addressed)(?! separately)`,
    "(?:i|i've|so|and) (?:also |have |then |went ahead and )?(?:added|removed|updated|replaced|changed|renamed|deleted|switched|rewrote|moved|made|bumped|wrapped|cleaned|took care|dropped it|sorted)",
    '(?:it|that|which|they|this|both) (?:is |are )?now|now (?:\\w+s|pass|work)|used to|previously|is gone',
  ),
  harmless: words(
    '(?:no|zero) (?:\\S+ ){0,3}(?:bugs?|issues?|problems?|regressions?|failures?|concerns?|errors|warnings|follow[- ]?ups?)',
    `\\w*${NOT} (?:find|found|notice|see|seen|spot|run into)\\w* (?:any|other)\\w*|^none|found (?:none|nothing)|nothing (?:else|wrong|unusual|to|is|was|stood|broke|breaks)`,
    `\\w*${NOT} (?:actually |really )?(?:an? )(?:real )?(?:bug|issue|problem|concern)|false (?:alarm|positive)|(?:couldn't|can't|could not) reproduce|rules (?:that|it) out`,
    "intentional|intended|by design|on purpose|harmless|(?:is|are|that's|it's|as) expected",
    "(?:is|are|was|were|looks?|works?|it's|that's) (?:already |all |still )?(?:fine|correct|safe|right|ok|okay)|(?<!n't \\w+ |not \\w+ )correctly",
    "already (?:handles?|handled|covers?|covered|does|has|validates?|guards?)|as (?:you )?(?:asked|requested)|as (?:we )?agreed|(?:doesn't|don't|does not|do not|didn't) need",
  ),
  unasserted: [
    '^(?:if|suppose|imagine|in theory|hypothetically|for example|for instance|had i|should you|were (?:\\w+ ){1,3}to|when you)\\b',
    ...words(
      'if (?:you|we|someone) (?:ever|later|were|notice|see)|would have|according to|in theory',
      'you (?:said|mentioned|wrote|reported)|(?:reviewer|author|ticket|issue|message) (?:says|said|wrote|reads)',
    ),
  ],
  diagnosis: words(
    '(?:came|stemmed) from|was (?:caused|due|a|an|that|unrelated)|(?:root|the) cause|i (?:searched|checked)',
  ),
  qualifier: words('but|though|however|(?:so|and) i|you can|if you|you.ll'),
  offer: words(
    "let me know|want me to|would you like|shall i|should i|happy to|i can|i could|i'll|if you(?:'d)? (?:want|like)",
  ),
  recorded: words(
    "(?:on|to|in|from) the (?:engineering )?board|board(?:'s)? (?:entry|entries|inbox|has|shows|lists)",
    'already (?:tracked|filed|recorded|logged)|(?:captured|promoted) (?:it|this|that|them|both)',
  ),
  backReference: words(
    "it|that|this|these|those|they|both|neither|i|i've|we|not|left|leaving|out|outside|probably|likely|might|may|worth|since|fixed|pre-?existing|unrelated|looks|seems",
  ),
  filler: words(
    'a|an|the|i|we|you|it|its|this|that|these|those|them|they|one|two|three|few|couple|some|several|both|there|here|s|ve|d|ll',
    'is|are|was|were|be|been|have|has|had|did|do|of|to|in|on|for|with|as|at|from|and|but|so|or|since|because|though|which|while|what',
    'also|more|other|another|else|just|only|yet|now|still|probably|likely|might|may|small|minor|real|potential|possible|existing|note|not',
    'current|same|before|made|make|alone|untouched|unchanged|place|later|any|all|either|neither',
    'things?|something|changes?|task|pr|work|code|diff|my|your|own|related|asked|request|worth|seems?|looks?|like|way',
    NOTICED,
  ),
  leadIn: [
    `.{0,80}?\\b(?:i|i've|we|also) (?:also |did |just |have )?${NOTICED}(?: that)?(?= )`,
    '(?:also|but|and|however|though|(?:note|be aware|you should know|worth \\w+ing) that|i should mention that)\\b',
  ],
  question: words('unclear|not (?:sure|clear)|open questions?|(?:can.t|couldn.t) tell'),
  feature: words(
    '(?:no|lacks?|missing) (?:support|way to|option|pagination)|(?:does not|doesn.t) support|would benefit',
  ),
  observation: words('unused|dead code|deprecated|outdated|out of date|duplicates|no tests?|typo|misspel\\w+|readme'),
};
