/** What the name of a variable, field or option says about its value. @module */

const set = (words: string): Set<string> => new Set(words.split(" "));

/** The word for a password in other languages, and for a secret key where it cannot mean any other key. */
export const FOREIGN_PASSWORDS: string[] = (
  "passwort|kennwort|zugangscode|mot de passe|mdp|contraseña|contrasena|clave de acceso|clave|senha|palavra-passe|" +
  "parola d'ordine|parola|parolă|wachtwoord|lösenord|passord|adgangskode|kodeord|salasana|hasło|haslo|heslo|geslo|" +
  "lozinka|jelszó|şifresi|şifrem|şifre|sifre|slaptažodis|kata sandi|kata laluan|mật khẩu|nenosiri|" +
  "пароль|пароля|парола|лозинка|κωδικός πρόσβασης|κωδικός|סיסמה|סיסמא|كلمة المرور|كلمة السر|رمز عبور|पासवर्ड|รหัสผ่าน|" +
  "密码|密碼|口令|密钥|秘钥|密鑰|金鑰|令牌|パスワード|パスコード|暗証番号|비밀번호|패스워드|암호|비번"
).split("|");

const FOREIGN_BY_ENDING = Map.groupBy(FOREIGN_PASSWORDS, (word) => word.slice(-2));

/** The foreign word for a password that ends at this offset. Compounds count, such as `Adminpasswort` and `数据库密码`. */
export function foreignPasswordBefore(text: string, end: number): string | undefined {
  const last = (length: number): string => text.slice(Math.max(0, end - length), end).toLowerCase();
  return FOREIGN_BY_ENDING.get(last(2))?.find((word) =>
    last(word.length).replace(/[_-]/g, " ") === word.replace("-", " ")
  );
}

const PASSWORD =
  /(?:password|passwd|passphrase|passcode)$|^psk$|^(?:db|user|admin|root|smtp|mail|ftp|ssh|wifi|store|key)(?:pass|pwd?)$/;
const TOKEN = /(?:token|secret|apikey|accesskey|privatekey|secretkey)$|^(?:credentials?|creds)$/;
/** Words that name a secret only after another word: `PWD` is a folder, and `pass: 12` counts tests. */
const NEED_A_PREFIX = set("pat auth cookie key");
const SHORT_FOR_PASSWORD = set("pass pwd pw");
const SECRET_KEYS = set(
  "api secret private access signing encryption license licence auth client master subscription account app service recovery",
);
const NON_SECRET_KEYS = set(
  "public pub publishable primary foreign sort partition cache idempotency hot storage object shortcut modifier " +
    "leader toggle routing translation lookup group row shard hash range unique index project issue config meta",
);
const NON_SECRET_TOKENS = set(
  "next page continuation cancellation cancel pad eos bos unk max min sep cls mask stop start end per first last design input output",
);
/** After these words, `pass` is a verdict or a round. */
const NON_SECRET_PASSES = set(
  "test tests check checks lint build ci all must should first second last single multi two render shadow low high " +
    "band proxy fastcgi uwsgi bus season day boarding num total",
);
/** When a name ends in one of these words, its value describes something and is not itself a secret. */
const LABELS = set(
  "name user username login email id url uri endpoint host hostname domain port region zone path file dir folder " +
    "sock home model mode type kind level env environment version format lang language locale tz timezone " +
    "subscription label org organization owner repo project team profile provider bucket branch helper command " +
    "header prefix method length limit count size ttl timeout ms seconds expiry expires enabled required debug " +
    "budget rate ratio threshold max min minutes hours days age lifetime interval iterations rounds attempts retries " +
    "policy strategy algorithm scheme scope scopes issuer audience backend source status state field pattern regex hasher",
);
/** In `TOKEN_PROD` the last word only says which token it is. */
const QUALIFIERS = set("prod production dev development test staging live local old new backup admin root value");

function wordsOf(name: string): string[] {
  return name.replace(/([a-z\d])([A-Z])/g, "$1 $2").toLowerCase().match(/[a-z]+/g) ?? [];
}

/** Whether a key or a token with this word before it is no secret, as with `cache key` and `page token`. */
export function isPublicKeyKind(word: string): boolean {
  const lower = word.toLowerCase();
  return NON_SECRET_KEYS.has(lower) || NON_SECRET_TOKENS.has(lower) ||
    /^(?:gpg|pgp|rsa|eddsa|kms|s3|host|recv|dedupe?)$/.test(lower);
}

/** Whether a name says that its value is a label, such as a region or a user's name. */
export function isLabelName(name: string): boolean {
  return LABELS.has(wordsOf(name).at(-1) ?? "");
}

/**
 * What a name suggests that its value is. A `pass` is a password unless it is a count, a `pin` may be part of a circuit,
 * and a `hint` is a name that settings have as often as secrets do, such as `SORT_ORDER_KEY` or `login-auth`.
 */
export type SecretKind = "password" | "pass" | "pin" | "token" | "hint";

function kindOfWord(word: string, before: string, isVariable: boolean): SecretKind | undefined {
  if (PASSWORD.test(word)) return "password";
  if (word === "pin" || word === "pincode" || (word === "code" && before === "pin")) return "pin";
  if (SHORT_FOR_PASSWORD.has(word)) return NON_SECRET_PASSES.has(before) ? undefined : before ? "pass" : "hint";
  if (TOKEN.test(word)) return NON_SECRET_TOKENS.has(before) ? undefined : "token";
  if (!NEED_A_PREFIX.has(word) || before === "") return undefined;
  if (word !== "key") return "hint";
  return SECRET_KEYS.has(before) ? "token" : isVariable && !NON_SECRET_KEYS.has(before) ? "hint" : undefined;
}

/**
 * The kind of secret that a name suggests, if any. In an upper-case variable any word counts (`TOKEN_PROD`). In other
 * names only the last word does, so `tokenCount` is not a secret.
 */
export function secretKind(name: string): SecretKind | undefined {
  if (foreignPasswordBefore(name, name.length)) return "password";
  if (!/pass|pw|psk|pin|token|secret|key|cred|auth|pat|cookie/i.test(name) || isLabelName(name)) return undefined;
  const words = wordsOf(name);
  const isVariable = name === name.toUpperCase();
  for (let at = words.length - 1; at >= (isVariable ? 0 : words.length - 1); at--) {
    const kind = kindOfWord(words[at]!, words[at - 1] ?? "", isVariable);
    if (!kind) continue;
    if (kind === "pin" || words.slice(at + 1).every((word) => QUALIFIERS.has(word))) return kind;
    return kind === "password" ? "pass" : "hint";
  }
  return /secret_key_base$/i.test(name) ? "token" : undefined;
}

/** Whether a value only switches something on or off, or says that there is none. */
export function isFlagValue(value: string): boolean {
  return /^(?:|true|false|yes|no|on|off|0|1|none|null|nil|undefined|auto|enabled|disabled)$/i.test(value);
}

/** Whether a value stands for a secret that is kept elsewhere: `$VAR`, `{{ name }}`, `<your key>`, `***`. */
export function isReference(value: string): boolean {
  return /^(?:\$[{(]|\$(?:[A-Z_][A-Z\d_]*|[a-z_]+|\d)(?![\w$!@#%^&*])|\$env:|%\w+%|%(?:\(\w+\))?[sr](?!\w)|\{\{|\{\w+\}|<[^<>]*(?:>|$))/
    .test(value) || /^(?:[*•.…]+|x{3,}|your[-_ ][a-z_ -]+|\[(?:redacted|forgotten|private)\]?)$/i.test(value);
}
