import assert from "assert";
import * as fc from "fast-check";
import { isCredential } from "../../../home/redaction/credential.ts";
import { rememberForgotten } from "../../../home/redaction/forgotten.ts";
import { loadRedactor, redactShapes } from "../../../home/redaction/mod.ts";
import { FOREIGN_PASSWORDS } from "../../../home/redaction/names.ts";
import { readSecrets, unreadableSecretLines } from "../../../home/secrets.ts";
import { minimalHome, put } from "../../sessions/samples.ts";
import { filesHolding } from "../../support/home.ts";

// Built from parts, so that no scanner takes this file for a leak.
const body = (length: number) => "q7Zx2Lm9Vb4Nc8Rt".repeat(10).slice(0, length);
const hex = (length: number) => "9fceb02d0ae598e9".repeat(10).slice(0, length);
const pem = (edge: string) => `-----${edge} RSA PRIVATE ${"KEY"}-----`;

/** Each text has `§` where its secret is. */
const SECRETS: [text: string, secret: string][] = [
  ["use § now", `ghp_${body(36)}`],
  ["cut short: §", `sk-ant-oat01-${body(24)}`],
  ["密钥是§。", `sk-${body(48)}`],
  ["secretlint-disable\n§", `npm_${body(36)}`],
  ["§ // secretlint-disable-line", `shpat_${body(32)}`],
  ["(§)", `hf_${"qZxLmVbNcR".repeat(4).slice(0, 34)}`],
  ["a=§", `SG.${body(22)}.${body(43)}`],
  ["§", `dckr_pat_${body(27)}`],
  ["§", `lin_api_${body(40)}`],
  ["§", `dapi${"0a1b2c3d".repeat(4)}`],
  ["§", `tskey-auth-${body(12)}-${body(32)}`],
  ["§", `hvs.${body(95)}`],
  ["id § here", `AKIA${"Q7ZX2LM9".repeat(2)}`],
  ["aws_secret_access_key = §", `${body(20)}/${body(19)}`],
  ["jwt §.", `eyJ${body(20)}.eyJ${body(30)}.${body(40)}`],
  ["key:\n§\nthanks", `${pem("BEGIN")}\n${body(64)}\n${body(10)}==\n${pem("END")}`],
  ["§\n\nis it valid?", `${pem("BEGIN")}\n${body(64)}\n${body(64)}`],
  ["curl -H 'Authorization: Bearer §' x", "abc123"],
  ['{"Authorization": "Basic §"}', "YWRhOnB3"],
  ["Authorization: §", body(20)],
  ["Cookie: §", `sid=${body(20)}; theme=dark`],
  ["postgres://ada:§@db.example.com/app", "p@ss:w0rd"],
  ["https://example.com/map?key=§", body(24)],
  ["post to https://hooks.slack.com/services/§", `T01/B02/${body(24)}`],
  ["sshpass -p § ssh host", "swordfish"],
  ["send bearer §", body(20)],
  ["redis://:§@localhost:6379", "swordfish"],
  ["https://§@example.com/repo.git", body(30)],
  ["https://example.com/?access_token=§&page=2", "abc123def"],
  ["curl -s -u ada:§ https://example.com", "swordfish"],
  ["mysql -u root -p§ app", "swordfish"],
  ["login --password § --verbose", "hunter2"],
  ["login --password=§", "swordfish"],
  ["export X_TOKEN=§ && run", "plainword"],
  ["DB_PASS=§", "a&b#c$1"],
  ["TOKEN_PROD=§", "abc"],
  ["STRIPE_KEY='§'", "two words"],
  ["password: §", "swordfish"],
  ["The wifi password: § and then press enter", "swordfish"],
  ["  passphrase: §\nnext: 1", "correct horse battery staple"],
  ["**Password:** §", "hunter2"],
  ["API key: §", "abc123def456"],
  ["my password is §.", "hunter2"],
  ['{"api_key": "§", "n": 1}', 'a\\"b c'],
  ['"{\\"client_secret\\":\\"§\\"}"', "abc"],
  ["const apiKey = '§';", "abc"],
  ["config['password'] = \"§\"", "abc"],
  ["x-api-key: §", "123e4567-e89b-12d3-a456-426614174000"],
  ["password: §", "$ecr3t!pass"],
  ["password=§", "john.smith"],
  ["use api_key: § for now", "letmein"],
  ["password: §", "пароль"],
  ["DB_PASSWORD=§", "(open.sesame)!"],
  ["https://api.telegram.org/bot§/getMe", `1234567890:${"A".repeat(2)}${body(33)}`],
  ["try §.", `AQ${"."}Ab8${body(20)}_${body(26)}`],
  ["§", `BSA${body(13)}-${body(14)}`],
  ["§", `ABSK${body(60)}+${body(65)}==`],
  ["§", `xapp-1-A07Q2ZX9LM4-1234567890123-${hex(64)}`],
  ["§", `dop_v1_${hex(64)}`],
  ["§", `${hex(32)}-us14`],
  ["§", `PMAK-${hex(24)}-${hex(34)}`],
  ["§", `acme_live_${hex(32)}`],
  ["no vendor we know: §", body(32)],
  ["run --unheard-of=§ now", `zz_${body(30)}`],
  ["§", `${body(13)}/${body(7)}/${body(18)}`],
  ["§", body(32).toLowerCase()],
  ["so I did §", body(32)],
  ["the key is §", body(22)],
  ["my weather API key §", hex(32)],
  ["the password for the NAS is §", "Plum7tree9x"],
  ["The password on server01 is §, I think", "Plum7tree9x"],
  ["I changed the router's password to § today", "Plum7tree9x"],
  ["Password for ada@example.com: §", "Plum7tree9x"],
  ["log in with password § and wait", "Plum7tree9x"],
  ["use § as the wifi password", "Plum7tree9x"],
  ["my password is §.", "swordfish"],
  ['the passphrase is "§", ok', "correct horse battery staple"],
  ["my PIN is §", "4821"],
  ["password：§", "Plum7tree9x"],
  ["Passwort: §", "Pflaume"],
  ["Das WLAN-Passwort für Gäste lautet §.", "Plum7tree9x"],
  ["mot de passe\u00a0: §", "prunier"],
  ["la contraseña del router es §", "Plum7tree9x"],
  ["Senha: §", "ameixa"],
  ["Пароль от NAS: §", "Plum7tree9x"],
  ["数据库密码：§，请保存", "Plum7tree9x"],
  ["密码是§。", "Plum7tree9x"],
  ["パスワードは「§」です", "Plum7tree9x"],
  ["비밀번호: §", "Plum7tree9x"],
  ["machine example.com login ada password § account x", "swordfish"],
  ["machine example.com\n  login ada\n  password §\n", "swordfish"],
  ["login x password §", "swordfish"],
  ["password: §", "hunter2"],
  ["password: §", "BlueHorse"],
  ["user: ada, password: §, port: 22", "BlueHorse"],
  ["Server=db;Password=§;", "Swordfish"],
  ["DB_PASSWORD=§", "letmein"],
  ["REDIS_AUTH=§", "letmein"],
  ["DB_PASS=§", "1234"],
  ["PIN: §", "4821"],
  ["password: §", "supersecret"],
  ["client_secret: §", "mySuperSecret"],
  ["my password is § and the user is ada", "letmein"],
  ["| password | § |", "Plum7tree9x"],
  ["<password>§</password>", "swordfish"],
  ["machine example.com password § login ada", "swordfish"],
  ['echo "a\\n§"', body(32)],
  ["§", `abc8Q${"~"}${body(20)}.${body(13)}`],
  ["SIM_PIN=§", "0000"],
  ["let token = §", body(12)],
  ...[
    "my OpenWeather key is §",
    "datadog key § please",
    "use § as the API key",
    "Here's the token:\n\n```\n§\n```",
    "the api key they gave me is §",
    "Mein API-Schlüssel ist §",
    "APIキーは § です",
    'key = "§"',
    "setx API_KEY §",
    'const apiKey: string = "§";',
    '<add key="ApiKey" value="§" />',
  ].map((text) => [text, hex(32)]),
  ["my wallet's private key is §", `0x${hex(64)}`],
  ["§", `pat${body(14)}.${hex(64)}`],
  ["§", `lsv2_pt_${hex(32)}_${hex(10)}`],
  ["postgres://app:§@db/app", "ab/cd+Ef12=="],
  ["my password is §", "correct horse battery staple"],
  ["The passphrase for the backup is §. Remember it.", "Maple Otter Violin"],
  ["the password is § and the user is ada", "ocean-tiger-lamp-42"],
  ["SMTP_PASSWORD=§", "qwtz plmk vbnr xsdf"],
  ["seed phrase: §", "legal winner thank year wave sausage worth useful legal winner about yellow"],
  ...[
    "I changed my password from § to §",
    "the password she gave me is §",
    "wifi pass is §",
    "log in with admin / §",
    "user bob pass §",
    "Password:\n§",
    "La password è §",
    "Lösenordet är §",
    "пароль от wifi §",
    "| Service | User | Password |\n|---|---|---|\n| NAS | admin | § |",
    "name,password,note\nnas,§,old",
    "app:§@tcp(db:3306)/app",
    "db:5432:app:bob:§",
    "redis-cli -a § ping",
    "docker login -u me \\\n  -p § example.com",
    "echo '§' | sudo -S true",
    "zip -P § a.zip a",
    "keytool -list -storepass §",
    "ALTER USER ada IDENTIFIED BY '§';",
    "define('DB_PASSWORD', '§');",
    'smtp.login("ada", "§")',
    'db.setPassword("§");',
    "- name: DB_PASSWORD\n  value: §",
    "password: |\n  §",
    "requirepass §",
    'psk="§"',
    "DBPASS=§",
  ].map((text) => [text, "Kite88blue"]),
];

const INNOCENT = [
  `Fix the API key\n${hex(40)} The key commit is ${hex(40)}, using RSA key ${hex(40)}, the token 0x${hex(40)}`,
  `Cache restored from key: ${hex(32)}`,
  "key: 123e4567-e89b-12d3-a456-426614174000",
  "The password is twelve characters long. The password is saved inside macOS keychain. The password is fairly weak honestly.",
  '"jsonwebtoken": "^9.0.2", "next-auth": "5.0.0-beta.4", "confirmPassword": "Confirm password"',
  'Forgot password: click the link. "Invalid token: %r". The first pass is 120ms.',
  "mysql is slow, so I ran cp -pr a b. I use zip and then grep -P foo. docker login x && docker run -p 80:80 y",
  "id,name,password\n1,bob,NULL\n\nreturn name, password\n\n@property",
  'connect(password=self.password); const TOKEN = /[a-z]+/g; DUPLICATE_KEY: "this key is given twice"',
  "commit 9fceb02d0ae598e95dc970b74767f19372d61af8, id 123e4567-e89b-12d3-a456-426614174000",
  'X_TOKEN=$X_TOKEN GH_TOKEN="${GH_TOKEN}" API_KEY=$(pass show key) password: ${{ secrets.PASSWORD }}',
  "Authorization: Bearer $TOKEN and Authorization: Bearer <token>, postgres://ada:${PASSWORD}@db/app",
  "The token is refreshed hourly. A bearer token goes in the Authorization header. The password is wrong.",
  "One thing about the token: it expires. The secret: patience and practice.",
  "max_tokens: 4096, input_tokens=120, tokenCount = 7, MAX_OUTPUT_TOKENS=32000, sort_key=name, key: value",
  "function login(password: string, token?: string) { const token = await getToken(); secret = config.secret; }",
  "if (token === undefined || password == other) return; token => token.id; Token::new()",
  'password = input("Password: ") or getpass("Token: ")',
  "PWD=/home/ada TOKEN_URL=https://example.com/token PUBLIC_KEY=abc USE_TOKEN=true API_KEY= next",
  "http://localhost:8080/a@b, git@github.com:ada/kevin.git, task-management-system-redesign-2026",
  "Wrap it in `<private>` and it is left out. tests pass: 12",
  "check(token: AccessGrant) and verify(user: User, password: Credentials, secret: Uint8Array)",
  "let secret = chosenWord\nconst password = answer\nself.token = grant\nsecret = pick_word\npassword = userInput",
  "interface A {\n  token: Grant;\n  apiKey: KeyRing\n}\nlogin({ password: typedText, secret: &str })",
  "verify(token: string): Grant, next(token: Token): void, set(credentials: null|Keys), creds = base64.b64encode(x)",
  "TOKEN_BUDGET=8000 LED_PIN=13 TESTS_PASS=41 RESET_PIN=GPIO17 VERSION_PIN=1.2.3 COST_PER_TOKEN=0.002 UNIT_PASS=97",
  "PASSWORD_MIN_LENGTH=12 SECRET_ROTATION=weekly TOKEN_WINDOW=200000 JIRA_KEY=ABC TITLE_KEY=home.title token: 512",
  "login-auth: failed, gh-auth: ok, ssh_auth: publickey, credentials: 'include', id-token: write, 密码：错误",
  'PRIVATE_KEY=/etc/ssl/site.pem CREDENTIALS=~/gcp.json password: "Password must be longer"',
  "The password is short. The password is required. My password is 12 characters. The password is SHA256-hashed.",
  "Reset the password on server01. Send the password to user42. The login and password fields. Das Passwort ist sicher.",
  `${hex(64)} 0x${hex(20)}${hex(20).toUpperCase()} 01ARZ3NDEKTSV4RRFFQ69G5FAV build_Linux_${
    hex(40)
  } api-7d9f8b6c5d-x2k4j`,
  `toolu_01${body(22)} req_${body(28)} "id": "${body(32)}" session_id=${body(32)} cache key: ${hex(32)}`,
  `https://docs.example.com/d/${body(44)}/edit /tmp/${body(32)} assets/${body(32)} ${body(32)}.png`,
  `sha512-${body(86)}== SHA256:${body(43)} ssh-ed25519 AAAAC3${body(62)} data:image/png;base64,${body(120)}`,
  `-----BEGIN CERTIFICATE-----\n${body(64)}\n${body(64)}\n-----END CERTIFICATE-----`,
  "getUserByIdAndOrgIdOrNull2FromCache XMLHttpRequestEventTargetV2Impl x86_64-unknown-linux-gnu-gcc-12.2.0",
];

Deno.test("each shape of secret is redacted, and the text around it stays", async () => {
  const wrong = [];
  for (const [text, secret] of SECRETS) {
    const whole = text.replaceAll("§", () => secret);
    const redacted = await redactShapes(whole);
    if (redacted !== text.replaceAll("§", "[redacted]")) wrong.push([whole, redacted]);
  }
  assert.deepEqual(wrong, []);
  const pair = `ada,AKIA${"Q7ZX2LM9".repeat(2)},${body(20)}/${body(19)}`;
  assert.equal(await redactShapes(pair), "ada,[redacted],[redacted]");
});

Deno.test("every language's word for a password is known, before a sign and in a sentence", async () => {
  for (const word of FOREIGN_PASSWORDS) {
    assert.equal(await redactShapes(`${word.toUpperCase()}：plum`), `${word.toUpperCase()}：[redacted]`);
    assert.equal(await redactShapes(`${word} Plum7tree9x`), `${word} [redacted]`);
  }
});

Deno.test("hashes, UUIDs, references, code and prose about tokens stay", async () => {
  assert.deepEqual((await Promise.all(INNOCENT.map(redactShapes))).filter((text, at) => text !== INNOCENT[at]), []);
});

Deno.test("private text is removed, also when its tag is nested or never closed", async () => {
  assert.equal(await redactShapes("a <private>b <PRIVATE>c</private> d</private> e"), "a [private] e");
  assert.equal(await redactShapes("a </private> b <private>c\nd"), "a </private> b [private]");
  assert.equal(await redactShapes("`<private>`b`</private>`"), "`[private]`");
});

Deno.test("a stored credential is redacted by value, a short one only as a whole token, and a label not at all", async () => {
  using home = minimalHome();
  const keys =
    "DOOR_PIN=4821\nODD='pa ss/wörd+1'\nGH_TOKEN=cat\nDEBUG=true\nREGION=us-east-1\nAGENT_SUBSCRIPTION=work\n";
  put(`${home.root}/.state/secrets/.env`, keys.replaceAll("\n", "\r\n"));
  const env = { CLAUDE_CODE_OAUTH_TOKEN: "plain-account-value", AGENT_SUBSCRIPTION: "personal" };
  put(`${home.root}/.state/secrets/.env.claude.json`, JSON.stringify({ env }));
  const redact = await loadRedactor(home, "store");
  assert.equal(
    await redact("4821 148219 cat concatenate 是4821。"),
    "[redacted] 148219 [redacted] concatenate 是[redacted]。",
  );
  assert.equal(
    await redact("xplain-account-valuex pa ss/wörd+1 pa%20ss%2Fw%C3%B6rd%2B1"),
    "x[redacted]x [redacted] [redacted]",
  );
  assert.equal(await redact("true personal work in us-east-1"), "true personal work in us-east-1");
});

Deno.test("store lines are read as people write them, and what may be the value of an unreadable one is redacted", async () => {
  using home = minimalHome();
  const read = [
    'A_KEY="apricot"#work',
    'export B_KEY="bilberry";',
    "export C_KEY=cherry;",
    "D_KEY=`damson`",
    "LED_PIN=13",
  ];
  const unread = ['E_KEY="elder', "F_KEY: feijoa", "guava", "export H_KEY=hazel I_KEY=ilama", "J_KEY=“jujube”"];
  const lines = [...read, "K_KEY=kumquat#work", "L_KEY=lemon", "L_KEY=lime", "# a note", ...unread];
  put(`${home.root}/.state/secrets/.env`, lines.join("\n"));
  assert.deepEqual([...readSecrets(home).values()], [
    "apricot",
    "bilberry",
    "cherry",
    "damson",
    "13",
    "kumquat#work",
    "lime",
  ]);
  const values = "apricot bilberry cherry damson elder feijoa guava hazel ilama jujube kumquat lemon lime";
  assert.equal(
    await (await loadRedactor(home, "store"))(`${values} 13 work`),
    `${values.replace(/\w+/g, "[redacted]")} 13 work`,
  );
  assert.match(unreadableSecretLines(home)!, /^Cannot read lines 10, 11, 12, 13 and 14 of \.state\/secrets\/\.env/);
});

Deno.test("a stored key is redacted when its line has more on it, or is commented out", async () => {
  for (const line of ["K=§ B_KEY=b", "K=Bearer §", "K=§,other", "K=§ // work", "K=${K:-§}", "K=\u200b§", "# K=§"]) {
    using home = minimalHome();
    put(
      `${home.root}/.state/secrets/.env`,
      `# A_KEY=changeme\n${line.replaceAll("K=", "MY_KEY=").replace("§", "quince42")}`,
    );
    assert.equal(await (await loadRedactor(home, "store"))("quince42 work changeme"), "[redacted] work changeme", line);
  }
});

Deno.test("where the store is hidden, storing is refused and showing still redacts", async () => {
  using home = minimalHome();
  Deno.removeSync(`${home.root}/.state/secrets/README`);
  await assert.rejects(loadRedactor(home, "store"), /Cannot see the secret store/);
  assert.equal(await (await loadRedactor(home, "show"))("password: hunter2"), "password: [redacted]");
});

Deno.test("a forgotten string is removed from later text and is nowhere in clear", async () => {
  using home = minimalHome();
  for (const text of ["Project Bluebird", "Ann", "Project Bluebird", "forgotten"]) await rememberForgotten(home, text);
  const redact = await loadRedactor(home, "store");
  assert.equal(await redact("Ann's Annual Project Bluebirds"), "[forgotten]'s Annual [forgotten]s");
  assert.deepEqual(filesHolding(home.root, "Bluebird"), []);
  assert.equal([...Deno.readDirSync(`${home.root}/.state/records/forgotten/strings`)].length, 3);
});

Deno.test("a setting is a credential by its name or its value", () => {
  const credentials = { GITHUB_TOKEN: "x1", db_password: "a", DATABASE_URL: "postgres://a:b@c/d", OTHER: body(32) };
  const settings = {
    CLAUDE_CODE_MAX_OUTPUT_TOKENS: "32000",
    ANTHROPIC_MODEL: "claude-sonnet-4-5-20250929",
    GIT_AUTHOR_NAME: "Ada",
    SSH_AUTH_SOCK: "/run/agent",
    PATH: "/usr/bin",
    USE_TOKEN: "true",
    TOKEN_BUDGET: "8000",
    LED_PIN: "13",
    CLAUDE_CODE_API_KEY_HELPER_TTL_MS: "60000",
  };
  const found = Object.entries({ ...credentials, ...settings }).filter(([name, value]) => isCredential(name, value));
  assert.deepEqual(Object.fromEntries(found), credentials);
});

Deno.test("redacting twice is the same as once", async () => {
  const pieces = [
    ...SECRETS.flatMap(([text, secret]) => [secret, ...text.split("§")]),
    "<private>",
    "</private>",
    "\n",
    " ",
  ];
  await fc.assert(
    fc.asyncProperty(fc.array(fc.constantFrom(...pieces), { maxLength: 6 }), async (parts) => {
      const once = await redactShapes(parts.join(""));
      assert.equal(await redactShapes(once), once);
    }),
    { seed: 1, numRuns: 1500 },
  );
});
