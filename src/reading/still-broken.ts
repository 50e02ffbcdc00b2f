import { readCuedSentences } from './cues.ts';
import { stripPreamble } from './prompt.ts';

/** A verdict on the last fix comes first. Further on, "still" belongs to a plan or a paste. */
const MOST_READ = 300;
const PERSISTS = [
  /\bstill (?:\w+ )?(?:fail(?:s|ed|ing)|broken|crash(?:es|ing)|hang(?:s|ing)|stuck|wrong|happen(?:s|ing)|occur(?:s|ring)|throw(?:s|ing)|erroring|flaky|tim(?:es|ing) out|no (?:luck|change))\b/,
  /\b(?:tests?|they|builds?) still fail\b/,
  /\bstill (?:not|(?:does|is|do|wo|ca)n'?t|(?:does|is) not) (?:\w+ )?(?:work|fixed|right|load|show|start|pass|see)/,
  /\bstill (?:get|got|see|hit|ha[sv]|giv|show)\w* (?:\w+ ){0,3}(?:error|exception|crash|failure|bug|problem)/,
  /(?:^|[,.-] |\b(?:still|nope|got|get|getting|seeing) )(?:the )?(?:exact )?same (?:error|failure|crash|problem|issue)(?: again| as before| still|[.,:!]|$)/,
  /\b(?:that|this|it|fix|change) (?:did ?n[o']?t|has ?n[o']?t) (?:fix(?:ed)?|help(?:ed)?|solved?)\b|^(?:\w+, )?(?:that |it )?did ?n[o']?t (?:work|help)\b/,
  /\b(?:happened|happening|failed|failing|broken?|crashed) again\b/,
  /(?:还是|還是|仍然|依然|依旧)[^。，]{0,4}(?:不行|不对|报错|報錯|失败|崩溃|有问题|无法|没用|错误)|同样的(?:错误|报错)(?!处理)|没有?修好|问题(?:还在|依旧|仍然存在)/,
  /(?:まだ|依然|相変わらず)[^。、]{0,10}(?:エラーが|エラーに|失敗|動かな|動きま|落ち[るま])|直って(?:い?ない|いません)|直りません|直らない|同じエラー(?:が|です|に)/,
];
const UNSURE = /\b(?:if|whether|unless|in case|should|would|might|make sure|ensure)\b|如果|是否|もし|場合/;
const QUESTION = /^(?:\w+, )?(?:does|do|is|are|will|can|did) (?!not\b).*\?$|[吗か][?？。]?$/;

/** Whether the user says that the last fix did not work. It would rather miss one than guess. */
export function saysStillBroken(prompt: string): boolean {
  return readCuedSentences(stripPreamble(prompt).slice(0, MOST_READ)).some(({ text, isWish }) => {
    const sentence = text.toLowerCase().replaceAll('’', "'");
    if (isWish || QUESTION.test(sentence)) return false;
    return PERSISTS.some((shape) => {
      const match = shape.exec(sentence);
      return match !== null && !UNSURE.test(sentence.slice(0, match.index));
    });
  });
}
