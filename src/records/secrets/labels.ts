/** How surely a label announces a secret. A `hint` is a word such as "key" that mostly means something else. */
export type LabelKind = 'password' | 'credential' | 'hint';

export interface SecretLabel {
  kind: LabelKind;
  start: number;
  end: number;
  /** A command's short option or the user in `user:password`, which says nothing about the words after its value. */
  isPositional?: boolean;
}

const PASSWORD_WORDS =
  'passw(?:or)?d|passwort|passphrase|passcode|kennwort|wachtwoord|contraseña|senha|mot de passe|hasło|heslo|lösenord|salasana|parola|şifre|mật khẩu|парол[ьяеию]|密[码碼]|口令|パスワード|비밀번호|암호';
const CREDENTIAL_WORDS =
  'secret|token|credential|bearer|authorization|токен|секрет|密[钥鑰]|秘钥|令牌|トークン|シークレット|토큰';
const HINT_WORDS = 'pass|pwd?|auth|keys?|creds?|cookie|sig|signature|salt|clave|ключ|キー';
const LABEL_WORD = new RegExp(`(${PASSWORD_WORDS})|(${CREDENTIAL_WORDS})|${HINT_WORDS}`, 'gi');

/** What makes a key a credential: `apiKey`, `AccountKey`, "signing key". */
const KIND_OF_KEY =
  /(?:api|access|account|private|sign(?:ing)?|encryption|master|licen[cs]e|client|app|shared|subscription|service|admin)[-_ ]?$/i;
/** The name goes on to something that describes a secret, as in `token_url` and `passwordField`. */
const DESCRIBES =
  /^(?:iz|is[ei])|(?:id|name|file|path|dir|ur[il]|endpoint|type|field|length|count|label|policy|error|message|header|prompt|hint|reset|usage|format|mode)s?$/i;

/** Programs that take a password on their command line, so that their `-p` is no port or path. */
const LOGS_IN = /\b(?:mysql|mariadb|mongo|sshpass|sqlcmd|redis-cli|ldap|login|smbclient)[^\n|;&]*$/i;
const TAKES_A_USER = /\b(?:curl|wget|smbclient)[^\n|;&]*$/;
const SHORT_OPTION = /-(?<!\S-)[pPaw](?!-)/g;
const USER_AND_COLON =
  /(?::\/\/[^\s:/@]{0,100}|-(?<=\s-)(?:[uU]|-(?:proxy-)?user)[ =]?["']?[\w.@\\$-]{0,100})(?=[:%])/g;
const DSN_USER = /\b\w{1,40}(?=:\S{6,100}@(?:tcp|unix)\()/g;

function startsWord(text: string, at: number): boolean {
  return !/[a-z]/i.test(text.charAt(at - 1)) || /[a-z][A-Z]/.test(text.slice(at - 1, at + 1));
}

function classifyHint(word: string, before: string, rest: string): LabelKind {
  const isCompound = /[\w-]$/.test(before) || /^[A-Z]+$/.test(word + rest.replace(/[\d_]/g, ''));
  if (/^(?:pass|pwd?)$/i.test(word)) {
    // A test runner prints "PASS: TestName", and a shell "PWD=/home".
    return word.toLowerCase() === 'pwd' || /\w_$|[a-z]$/.test(before) ? 'password' : 'hint';
  }
  const isSetting = isCompound && word === word.toUpperCase();
  return /^(?:key|キー)/i.test(word) && (KIND_OF_KEY.test(before) || isSetting) ? 'credential' : 'hint';
}

/** Words and names that announce a secret. A label runs to the end of its name, as in `SECRET_KEY_BASE`. */
function findNamedLabels(text: string): SecretLabel[] {
  const labels: SecretLabel[] = [];
  for (const { 0: word, 1: password, 2: credential, index } of text.matchAll(LABEL_WORD)) {
    const wordEnd = index + word.length;
    const isHint = !password && !credential;
    const isInsideWord = /^[a-z]/i.test(word) && (!startsWord(text, index) || /[a-z]/.test(text.charAt(wordEnd)));
    const before = text.slice(Math.max(0, index - 40), index);
    if (before.endsWith('</') || (isHint && isInsideWord && !KIND_OF_KEY.test(before))) continue;
    // Outside ASCII a value may follow its label with no gap.
    const rest = /^[a-z]/i.test(word) ? (/^\w*/.exec(text.slice(wordEnd, wordEnd + 40))?.[0] ?? '') : '';
    let kind: LabelKind = password ? 'password' : 'credential';
    if (DESCRIBES.test(rest)) kind = 'hint';
    else if (isHint) kind = classifyHint(word, before, rest);
    // An upper-case SECRET is a setting, whose value is often chosen by a person, as a password is.
    else if (word === 'SECRET') kind = 'password';
    labels.push({ kind, start: index - (/[\w.-]*$/.exec(before)?.[0].length ?? 0), end: wordEnd + rest.length });
  }
  return labels;
}

/** Places where a command or an address expects a password. */
function findPositionalLabels(text: string): SecretLabel[] {
  const shapes = [SHORT_OPTION, USER_AND_COLON, ...(/@(?:tcp|unix)\(/.test(text) ? [DSN_USER] : [])];
  return shapes.flatMap((shape) =>
    [...text.matchAll(shape)].flatMap(({ 0: found, index }): SecretLabel[] => {
      const command = shape === SHORT_OPTION ? LOGS_IN : TAKES_A_USER;
      const isCertain = !found.startsWith('-') || command.test(text.slice(Math.max(0, index - 200), index));
      // Any word or number after a dash may open with one of these letters.
      if (!isCertain && /^-[aw]\S/.test(text.slice(index, index + 3))) return [];
      return [{ kind: isCertain ? 'password' : 'hint', start: index, end: index + found.length, isPositional: true }];
    }),
  );
}

export function findLabels(text: string): SecretLabel[] {
  return [...findNamedLabels(text), ...findPositionalLabels(text)];
}
