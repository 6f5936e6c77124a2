import assert from "assert";
import { rememberForgotten } from "../../home/redaction/forgotten.ts";
import { writeSecret } from "../../home/secrets.ts";
import { parseQuery } from "../../recall/query.ts";
import { scratchHome } from "../support/home.ts";
import { idsFor, writeSession } from "./sample.ts";

Deno.test("a slip or the start of a word finds the home's word, and the reply names it", async () => {
  await using home = await scratchHome();
  const text =
    "Postgres, ClickHouse, pgbouncer, Kubernetes, Elasticsearch, nginx, Terraform. The restaurant. Холодильник.";
  home.write("knowledge/stack.md", text);
  home.write("knowledge/near.md", "We ate the dessert with Mario. Red pairs of socks, and a carpenter's horse.");
  writeSession(home, "asked", ["Do we use clickhose?"]);
  const found = {
    postgress: "Postgres",
    clickhose: "ClickHouse",
    ClickHose: "ClickHouse",
    pgbounce: "pgbouncer",
    kuberentes: "Kubernetes",
    kuber: "Kubernetes",
    elastic: "Elasticsearch",
    ngnix: "nginx",
    terafrom: "Terraform",
    restarant: "restaurant",
    холадильник: "Холодильник",
  };
  for (const [asked, searched] of Object.entries(found)) {
    const { hits, substitutions } = await home.tool("recall", { query: `what about ${asked}` });
    assert.deepEqual([hits[0]?.id, substitutions], ["stack", [{ asked, searched }]]);
  }
  for (const query of ["desert", "house boat", "carp", "Maria", "redis", "Paris", "Carpintero", "postgres9"]) {
    assert.equal((await home.tool("recall", { query })).substitutions, undefined, query);
  }
  assert.match((await home.kevin(["recall", "postgress"])).stdout, /^Searched for "Postgres" instead of "postgress"\./);
  writeSession(home, "then", ["Sanding"], { day: "2023-02-07" });
  assert.equal((await idsFor(home, "what did we do in Febuary 2023"))[0], "then");
});

Deno.test("spelling leads to no secret, forgotten string or denied file", async () => {
  await using home = await scratchHome();
  home.write("knowledge/open.md", "kestrel zarquonfrood blorptastic <private>snorkelwump</private>");
  home.write("knowledge/diary/day.md", "vogonpoetry");
  const slips = ["zarquonfrod", "zarquon", "blorptastik", "blorp", "vogonpoetri", "vogon"];
  for (const query of slips) assert.equal((await idsFor(home, query)).length, 1, query);
  await writeSecret(home.open(), "ROUTER_PASSWORD", "zarquonfrood");
  await rememberForgotten(home.open(), "blorptastic");
  await idsFor(home, "kestrel");
  home.settings(({ permissions }) => permissions.deny.push("Read(/knowledge/diary/**)"));
  const found = await home.tool("recall", { query: `kestrel snorkelwum ${slips.join(" ")}` });
  assert.deepEqual([found.hits.length, found.substitutions], [1, undefined]);
});

Deno.test("a word finds its other forms, in a home of many languages", async () => {
  await using home = await scratchHome();
  const notes: [text: string, ...queries: string[]][] = [
    ["Die Rechnungen für die Häuser", "Rechnung", "Haus", "wo ist die Rechnung"],
    ["Ein Vertrag", "Verträge", "Verträgen"],
    ["Les chevaux sont vendus", "cheval"],
    ["La chaudière a été réparée", "réparer", "chaudières"],
    ["Compramos las tuberías", "comprar", "tubería"],
    ["Le bollette pagate", "bolletta", "pagare"],
    ["As reuniões", "reunião"],
    ["De verzekeringen van de huizen", "verzekering", "huis"],
    ["Cyklarna är stulna", "cyklar"],
    ["Forsikringerne", "forsikring", "forsikringen"],
    ["Leiligheten", "leiligheter"],
    ["Laskut maksettu", "laskun"],
    ["Çatının faturası, kitabı", "çatı", "çatıda", "faturalar", "kitap"],
    ["Говорили о крыше и новой машине", "крыша", "крышей", "новый", "что с машиной"],
    ["تم إصلاح السخان في السيارات", "سخان", "بالسخان", "سيارة", "الإصلاح"],
    ["Rozmawialiśmy o fakturach i samochodzie", "faktury", "samochód"],
    ["Mluvili jsme o smlouvách", "smlouva"],
    ["A számlákat kifizettük", "számlák"],
    ["हमने किताबें और गाड़ियों की बात की", "किताब", "गाड़ी"],
    ["مفتاح", "المفتاح"],
    ["지붕이 샌다. 집을 고쳤다", "지붕을", "집에서"],
    ["屋根の修理をした", "屋根はどうですか"],
  ];
  notes.forEach(([text], at) => home.write(`knowledge/${at}.md`, text));
  for (const [at, [, ...queries]] of notes.entries()) {
    for (const query of queries) assert.equal((await idsFor(home, query))[0], String(at), query);
  }
  home.write("knowledge/one.md", "Eine Rechnung");
  assert.deepEqual(await idsFor(home, "Rechnung"), ["one", "0"]);
});

const THURSDAY = Temporal.PlainDate.from("2026-02-12");

Deno.test("what did we do yesterday is only a date, in each language", async () => {
  const questions = `Was haben wir gestern gemacht?|gestern|Qu'avons-nous fait hier ?|Qu’est-ce qu’on a fait hier|
    ¿Qué hicimos ayer?|Cosa abbiamo fatto ieri?|O que fizemos ontem?|Wat hebben we gisteren gedaan?|
    Vad gjorde vi igår?|Hvad lavede vi i går?|Hva gjorde vi i går?|Mitä teimme eilen?|Dün ne yaptık?|
    Что мы делали вчера?|Чем мы вчера занимались|Що ми робили вчора?|ماذا فعلنا أمس؟|我们昨天做了什么？|昨天我們聊了些什麼|
    Co robiliśmy wczoraj?|Co jsme dělali včera?|Mit csináltunk tegnap?|Ce am făcut ieri?|हमने कल क्या किया?|
    Apa yang kita lakukan kemarin?|Hôm qua chúng ta đã làm gì?|เมื่อวานเราทำอะไร|دیروز چه کار کردیم؟|
    昨天干啥了|昨日は何をしましたか|昨日何した？|어제 우리 뭐 했어?|우리는 어제 무엇을 했나요?`.split(/\|\s*/);
  for (const question of questions) {
    const { periods, terms } = await parseQuery(question, THURSDAY);
    assert.deepEqual([periods, [...terms.keys()]], [[{ first: "2026-02-11", last: "2026-02-11" }], []], question);
  }
});

Deno.test("dates and tenses are read in other languages, and English is not mistaken for one", async () => {
  const cases = {
    "2026-02-10":
      "vorgestern|avant-hier|前天|그저께|am letzten Dienstag|во вторник|vad gjorde vi i tisdags|周二|salı günü ne yaptık",
    "2026-02-09": "vor drei Tagen|hace tres días|há 3 dias|три дня назад|3日前|三天前|3일 전|üç gün önce|قبل ثلاثة أيام",
    "2026-02-03": "上周二|先週の火曜日|지난주 화요일에|letzte Woche Dienstag",
    "2026-02-02 2026-02-08": "in der letzten Woche|la semaine dernière|на прошлой неделе|上个星期|지난주에|geçen hafta",
    "2023-05-01 2023-05-31":
      "was war im Mai 2023|qué pasó en mayo de 2023|в мае 2023 года|2023年5月|hvad skete der i maj 2023",
    "2025-05-04": "was war am 4. Mai|5月4日|5월 4일에|4 мая|4 Mayıs'ta ne yaptık",
    "2026-01-01 2026-02-12": "was ist seit Januar passiert",
    "": "die cast war plans|comment on the DAG|what did Dan say about der Spiegel|die Heizung ist hier",
  };
  for (const [period, questions] of Object.entries(cases)) {
    for (const question of questions.split("|")) {
      const { periods } = await parseQuery(question, THURSDAY);
      assert.equal(
        periods.map(({ first, last }) => first === last ? first : `${first} ${last}`).join(),
        period,
        question,
      );
    }
  }
  const tenses = { "wo arbeitet Ines jetzt": "now", "где Инес работала раньше?": "previous", "现在的价格": "now" };
  for (const [question, tense] of Object.entries(tenses)) {
    assert.equal((await parseQuery(question, THURSDAY)).tense, tense);
  }
});
