/** The kinds of thing that people say of a defect, in any domain. The fit decides what each kind is worth. */
const CUES = {
  breaks:
    /\b(?:crash(?:e[sd]|ing)?|hang(?:s|ing)?|hung|freez(?:es|ing)|frozen?|stuck|br(?:oken?|eaks|eaking(?! change))|panic(?:s|ked|king)?|segfaults?|deadlock(?:s|ed)?|leak(?:s|ed|ing)?|corrupt\w*|flicker\w*|tim(?:es|ed|ing) out|throw(?:s|ing)|raises|blow(?:s|ing) up|dies|infinite loop|overflows|forever|(?:returns?|gives?|get(?:s|ting)?) (?:an? )?[45]\d\d)\b|崩溃|崩潰|闪退|卡[死住顿]|死锁|死循环|泄[漏露]|超时了|白屏|挂了|坏了|クラッシュ|落ち[るまて]|固ま[るりっ]|フリーズ|ハング|壊れ|リーク|止ま[るりっ]|タイムアウト[すしに]/,
  wrong:
    /\b(?:wrong(?:ly)?|incorrect(?:ly)?|off by|twice|duplicated|garbled|mis(?:align|match|calculat|report|pars)\w*|stale|out of (?:order|sync|memory)|cut off|truncated|inconsistent\w*|unexpected(?:ly)?|weird|strange|nan|too (?:slow|early|late)|(?:is|are|goes|stays|comes back|returns|shows) (?:now |always |still )?(?:empty|blank|null|none|undefined|negative|slow))\b|不对|不對|不正确|不一致|乱码|错[位乱了]|算错|[多少]了一|两次|おかしい|間違っ|ずれ|ズレ|文字化け|二重|正しく[^。]{0,12}(?:ない|ません)/,
  loses:
    /\b(?:missing|lost|loses|disappear\w*|vanish\w*|ignore[sd]|drops|dropped|skips|swallow(?:s|ed)|overwrit(?:es|ten)|silently)\b|丢失|丢了|消失|不见了|消え[るまて]|失われ|無視され/,
  fails: /\b(?:fail(?:s|ed|ing)?|rejects|rejected|refuses)\b|失败|失敗/,
  error:
    /\b(?:errors?|exception)\b(?! (?:handling|messages?|types?|codes?))|错误(?!处理|信息|码)|錯誤|异常(?!处理)|エラー(?!処理|ハンド|メッセ)|例外(?!処理)/,
  meetsError:
    /\b(?:(?:get(?:s|ting)?|got|see(?:ing)?|hit(?:ting)?|gives?|shows?|into|with) (?:\w+ ){0,3}(?:error|exception)|errors out)\b|报错|報錯|出错|抛出|(?:エラー|例外)(?:が|にな)/,
  defect:
    /\b(?:bug(?:gy)?|regress(?:ion|ed)|flaky|race condition|repro(?:duce[sd]?)?|root cause)\b|バグ|不具合|复现|再現/,
  trouble:
    /\b(?:(?:an?|this|the|same|another|next) (?:issue|problem)|happen(?:s|ed|ing)|debug|investigate)\b|有问题|排查|発生/,
  doesNotWork:
    /(?:n'?t|\bnot|\bnever|\bno longer|\bstop(?:ped|s)) (?:\w+ ){0,2}(?:work|load|show|start|fir|updat|appear|render|respond|open|sav|trigger|display|return|finish|connect|find|see)(?:e|e?s|ed|ing|n)?\b|\b(?:does nothing|nothing happens|(?:is|are)(?:n'?t| not) (?!going)\w+ing|(?:can'?t|cannot|unable to) (?:log ?in|sign in|get past))\b|无法|無法|不[生起]效|不起作用|不工作|不显示|没有?(?:反应|响应|生效)|[打连][不][开上]|[录载行动]不了|(?:動か|動き|でき|され|効か|効き|開か|反応し|起動し)(?:ない|ません|なく)/,
  negation: /\b(?:(?:does|is|did|was|are|wo|ca|has)n'?t|(?:does|is|did|was|are) not|cannot|unable to|never)\b/,
  observation:
    /\b(?:seems?|noticed?|(?:i|i'm|we|we're) (?:\w+ )?(?:see|seeing|saw|getting|got)|hm+|uh oh|somehow)\b|发现|好像/,
  output:
    /\b(?:show(?:s|ing)|display(?:s|ed|ing)|prints|says|returns|reports|produces|results in|ends up)\b|显示|返回|表示され/,
  attempt: /\bi(?:'ve| have)? (?:just |did )?(?:ran|run|tried|did|tested|click|open|refresh)\b/,
  contrast:
    /\b(?:expect(?:ed|ing)|even (?:though|when|after|if)|although|despite|supposed to|but (?:it|the|now|i|there|only|got|no)|i thought|worked before)\b|应该[^。]{0,30}但|却|预期|はず|のに/,
  change:
    /\b(?:no longer|any ?more|used to|suddenly|sometimes|intermittent\w*|randomly|keeps \w+ing)\b|突然|偶尔|有时|たまに|時々|なくな[っり]/,
  still: /\bstill\b|还是|仍然|依然|まだ/,
  occasion: /\b(?:when(?:ever)?|after|on (?:every|the second|startup))\b|[时時后後]|[るすくむう]と|とき|たら/,
  why: /\bwhy (?:is|are|does|did|do|am|was|this|it)|为什么|なぜ/,
  fix: /\bfix\b|修复|直して/,
  proposal:
    /\b(?:let'?s|should we|we (?:could|should|can|need|want)|what (?:if|about)|would be|i(?:'d| would)? (?:like|want))\b/,
  chore: /\b(?:review\w*|pr|readme|docs?|changelog|rebase|lint\w*|comments?)\b/,
} satisfies Record<string, RegExp>;

export type IntentCue = keyof typeof CUES;

/** Each of these states a symptom by itself. */
export const SYMPTOM_CUES: readonly IntentCue[] = ['breaks', 'wrong', 'loses', 'fails', 'meetsError', 'doesNotWork'];

const WORK_VERB =
  /^[\W\d]{0,8}(?:(?:ok(?:ay)?|yes|yeah|now|also|and|then|please|let'?s|(?:can|could) (?:you|we))[, ]{1,3}){0,3}(?:add|create|implement|write|make|update|remove|delete|rename|move|refactor|commit|push|merge|bump|document|review|use|run|support|allow|ensure|replace|extract|explain|design|handle|keep)\b(?! (?:\w+ )?(?:is|are|does|fails|crashes|hangs)\b)/;
const WORK_VERB_CJK =
  /^(?:请|請|帮我|麻烦)?(?:添加|新增|增加|实现|重构|编写|写一?个|[给把]|为(?!什么|啥|何))|(?:追加|実装|作成|更新|削除|変更|リファクタ(?:リング)?)を?して(?:ください|下さい|ほしい)?[。！]?$/;
const SUPPOSITION =
  /^\W{0,8}(?:if|what (?:if|happens)|how (?:do|does|should|would|can)|should|would)\b|^(?:如果|如何|もし)/;
const PASTED_ERROR =
  /\w(?:Error|Exception)\b(?::|$| in | at )|(?:^|[\s`"])(?:[Ee]rror|ERROR|fatal|FATAL|panic)[:=[]|--- FAIL|\bTraceback \(|panicked at|Segmentation fault|^at \S{1,200} ?\(.{0,300}:\d|^File ".{1,300}", line \d/;
const SENTENCE_END = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs)\.) +|(?<=[。！？])|\n/;
const LONGEST_SENTENCE = 600;

export interface CuedSentence {
  text: string;
  cues: IntentCue[];
  isPastedError: boolean;
  /** It asks for work or supposes something, so a symptom that it names was not seen. */
  isWish: boolean;
}

export function readCuedSentences(text: string): CuedSentence[] {
  return text
    .split(SENTENCE_END)
    .map((sentence) => sentence.trim().slice(0, LONGEST_SENTENCE))
    .filter(Boolean)
    .map((sentence) => {
      const lower = sentence.toLowerCase().replaceAll('’', "'");
      return {
        text: sentence,
        cues: (Object.keys(CUES) as IntentCue[]).filter((cue) => CUES[cue].test(lower)),
        isPastedError: PASTED_ERROR.test(sentence),
        isWish: WORK_VERB.test(lower) || WORK_VERB_CJK.test(lower) || SUPPOSITION.test(lower),
      };
    });
}

export function statesSymptom({ cues, isWish }: CuedSentence): boolean {
  return !isWish && cues.some((cue) => SYMPTOM_CUES.includes(cue));
}
