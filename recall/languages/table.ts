/** What recall knows of each language other than English, beyond what its libraries do. All of it is model-written. @module */

/** The words in which people ask questions in one language. Lists are in lower case. */
export interface Language {
  /** Its code in `Intl`, which is also the key of its stemmer and its date parser. */
  code: string;
  script: "Latin" | "Cyrillic" | "Arabic" | "Hebrew" | "Greek" | "Devanagari" | "Thai" | "Han" | "Hangul";
  /** Words that say nothing of a question's subject, separated by spaces. */
  common: string;
  /** One to ten, separated by spaces, with the forms of each joined by `/`. */
  numbers?: string;
  /** For English words of time, the ways to say them, separated by commas. `Intl` supplies the standard ones too. */
  times: Record<string, string>;
  /** The same for the words that set a question's tense. */
  tenses: Record<string, string>;
  /** Words that announce a change, separated by commas. */
  changes: string;
  /** Matches the particles and endings that are written onto a word. */
  particles?: RegExp;
}

export const LANGUAGES: Language[] = [
  {
    code: "de",
    script: "Latin",
    common: `was wer wo wann wie warum welche welcher welches ich wir du uns mir mein meine unser unsere der die das den
      dem des ein eine einen und oder in im am an auf mit von vom zu zum zur für über bei aus vor ist sind war waren hat
      habe haben hatten wurde es hier nicht noch viel alles gemacht getan gearbeitet besprochen gesprochen gesagt geredet
      passiert woran worüber letzte letzten letztes diese woche monat jahr tagen wochen`,
    numbers: "einem/einer zwei drei vier fünf sechs sieben acht neun zehn",
    times: {
      "yesterday": "gestern",
      "today": "heute",
      "2 days ago": "vorgestern",
      "last week": "letzte woche, letzten woche, vorige woche, vergangene woche, vergangenen woche",
      "last time": "letztes mal, letzten mal, zuletzt",
    },
    tenses: {
      now: "jetzt, aktuell, aktuelle, aktuellen, aktueller, derzeit, zurzeit, momentan, neueste, neuesten",
      previously: "früher, vorher, zuvor",
      originally: "ursprünglich",
      since: "seit",
    },
    changes: "ab jetzt, ab sofort, nicht mehr, inzwischen, gewechselt, umgezogen, geändert, erhöht, verschoben",
  },
  {
    code: "nl",
    script: "Latin",
    common: `wat wie waar wanneer hoe waarom welke ik we wij ons onze mijn de het een en of in op aan met van voor over
      bij naar is zijn was waren heb hebben heeft hadden er hier niet dat die hoeveel gedaan deden gewerkt besproken
      gezegd gebeurd waaraan vorige afgelopen deze week maand jaar dagen geleden`,
    numbers: "een twee drie vier vijf zes zeven acht negen tien",
    times: {
      "yesterday": "gisteren, gister, gisteravond",
      "today": "vandaag",
      "2 days ago": "eergisteren",
      "last week": "vorige week, afgelopen week",
      "last time": "vorige keer, laatste keer",
    },
    tenses: {
      now: "nu, huidige, momenteel, nieuwste",
      previously: "vroeger, voorheen",
      originally: "oorspronkelijk",
      since: "sinds",
    },
    changes: "voortaan, niet meer, overgestapt, verhuisd, gewijzigd, verhoogd, verplaatst",
  },
  {
    code: "fr",
    script: "Latin",
    common: `que qu quoi qui où quand comment pourquoi quel quelle quels combien je j nous on mon ma mes notre nos le la
      les l un une des du de d et ou à au aux en dans sur pour avec par est sont était a ai avons avait ce s t il y pas
      fait travaillé parlé discuté dit passé dernier dernière cette semaine mois année jours`,
    numbers: "un/une deux trois quatre cinq six sept huit neuf dix",
    times: {
      "yesterday": "hier, hier soir",
      "today": "aujourd'hui",
      "2 days ago": "avant-hier",
      "last week": "semaine dernière, semaine passée",
      "last time": "dernière fois",
    },
    tenses: {
      now: "maintenant, actuellement, actuel, actuelle, en ce moment",
      previously: "auparavant, autrefois, ancien, ancienne",
      originally: "à l'origine, initialement",
      since: "depuis",
    },
    changes: "désormais, dorénavant, changé, déménagé, remplacé, augmenté, reporté",
  },
  {
    code: "es",
    script: "Latin",
    common:
      `qué que quién dónde cuándo cómo cuál cuánto yo nosotros mi mis nuestro nuestra el la los las lo un una y o a
      al de del en con por para sobre es son era fue está hemos he se no hicimos hice hecho trabajamos hablamos dijimos
      pasó pasado pasada esta semana mes año hace días`,
    numbers: "un/una dos tres cuatro cinco seis siete ocho nueve diez",
    times: {
      "yesterday": "ayer, anoche",
      "today": "hoy",
      "2 days ago": "anteayer, antier, antes de ayer",
      "last week": "semana pasada",
      "last time": "última vez",
    },
    tenses: {
      now: "ahora, actual, actualmente",
      previously: "antes, anteriormente",
      originally: "originalmente, al principio",
      since: "desde",
    },
    changes: "ya no, a partir de, cambió, cambiamos, cambiado, mudó, mudado, subió, aplazó",
  },
  {
    code: "pt",
    script: "Latin",
    common: `que quê quem onde quando como qual quanto eu nós gente meu minha nosso nossa o a os as um uma e ou de do da
      dos das em no na com por para sobre é são era foi está não fizemos fiz fez trabalhamos falamos conversamos aconteceu
      passado passada esta semana mês ano há dias atrás`,
    numbers: "um/uma dois/duas três quatro cinco seis sete oito nove dez",
    times: {
      "yesterday": "ontem",
      "today": "hoje",
      "2 days ago": "anteontem",
      "last week": "semana passada",
      "last time": "última vez",
    },
    tenses: {
      now: "agora, atual, atualmente",
      previously: "antes, anteriormente",
      originally: "originalmente",
      since: "desde",
    },
    changes: "já não, a partir de, mudou, mudamos, trocamos, aumentou, adiado",
  },
  {
    code: "it",
    script: "Latin",
    common:
      `che cosa cos chi dove quando come perché quale qual quanto io noi mio mia nostro nostra il lo la l i gli le un
      una e o di del della a al alla da in nel con su sul per è sono era ho ha abbiamo si non fatto lavorato parlato
      discusso detto successo scorso scorsa questa settimana mese anno giorni fa`,
    numbers: "un/una due tre quattro cinque sei sette otto nove dieci",
    times: {
      "yesterday": "ieri",
      "today": "oggi",
      "2 days ago": "l'altroieri, ieri l'altro",
      "last week": "settimana scorsa, scorsa settimana",
      "last month": "scorso mese",
      "last time": "ultima volta",
    },
    tenses: {
      now: "adesso, attuale, attualmente",
      previously: "in precedenza, in passato",
      originally: "originariamente",
    },
    changes: "d'ora in poi, non più, cambiato, trasferito, trasferita, aumentato, spostato",
  },
  {
    code: "sv",
    script: "Latin",
    common: `vad vem var när hur varför vilken vilka jag vi oss min mitt vår en ett den det och eller i på med av för om
      till är har hade inte gjorde gjort jobbade arbetade pratade sa hände förra veckan månaden dagar sedan`,
    numbers: "en/ett två tre fyra fem sex sju åtta nio tio",
    times: {
      "yesterday": "igår, i går",
      "today": "idag, i dag",
      "last week": "förra veckan",
      "this week": "den här veckan",
      "last year": "förra året",
      "last time": "förra gången",
    },
    tenses: { now: "nu, nuvarande, senaste, numera", previously: "tidigare, förut", originally: "ursprungligen" },
    changes: "numera, inte längre, bytt, bytte, flyttat, flyttade, ändrat, höjt",
  },
  {
    code: "da",
    script: "Latin",
    common:
      `hvad hvem hvor hvornår hvordan hvorfor hvilken jeg vi os min mit vores en et den det og eller i på med af for
      om til er var har havde ikke lavede lavet gjorde arbejdede talte snakkede sagde skete sidste uge måned dage siden`,
    numbers: "en/et to tre fire fem seks syv otte ni ti",
    times: { "yesterday": "igår, i går", "today": "i dag", "last week": "sidste uge", "last time": "sidste gang" },
    tenses: { now: "nu, nuværende, seneste", previously: "tidligere", originally: "oprindeligt" },
    changes: "fremover, ikke længere, skiftet, flyttet, ændret",
  },
  {
    code: "nb",
    script: "Latin",
    common: `hva hvem hvor når hvordan hvorfor hvilken jeg vi oss min mitt vår en et den det og eller i på med av for om
      til er var har hadde ikke gjorde gjort jobbet snakket sa skjedde forrige uke måned dager siden`,
    numbers: "en/ett to tre fire fem seks sju/syv åtte ni ti",
    times: {
      "yesterday": "igår, i går",
      "today": "i dag",
      "last week": "forrige uke, sist uke",
      "last time": "forrige gang, sist gang",
    },
    tenses: { now: "nå, nåværende, nyeste", previously: "tidligere", originally: "opprinnelig" },
    changes: "heretter, ikke lenger, byttet, flyttet, endret",
  },
  {
    code: "fi",
    script: "Latin",
    common: `mitä mikä mistä kuka missä milloin miten miksi minä me minun meidän ja tai on oli ovat ei se teimme tein
      tehtiin puhuimme keskustelimme tapahtui viime viikolla kuussa päivää sitten`,
    numbers: "yksi kaksi kolme neljä viisi kuusi seitsemän kahdeksan yhdeksän kymmenen",
    times: {
      "yesterday": "eilen",
      "today": "tänään",
      "last week": "viime viikolla",
      "last time": "viimeksi, viime kerralla",
    },
    tenses: { now: "nyt, nykyinen, nykyään, uusin", previously: "aiemmin", originally: "alun perin" },
    changes: "nykyään, ei enää, vaihtoi, vaihdoimme, muutti, muuttui",
  },
  {
    code: "tr",
    script: "Latin",
    common:
      `ne neler neyi neydi nedir kim nerede nasıl neden hangi kaç zaman ben biz benim bizim bir bu şu ve veya ile için
      hakkında üzerinde mi mı mu mü da de var yaptık yaptım yapmıştık çalıştık konuştuk oldu geçen hafta ay yıl gün günü önce`,
    numbers: "bir iki üç dört beş altı yedi sekiz dokuz on",
    times: {
      "yesterday": "dün, dünkü",
      "today": "bugün",
      "last week": "geçen hafta",
      "last year": "geçen sene",
      "last time": "geçen sefer",
    },
    tenses: { now: "şimdi, şu an, şu anda, güncel", previously: "eskiden, önceden", originally: "başlangıçta" },
    changes: "artık, değişti, taşındı, ertelendi",
    particles: /(?<=\p{L})['’]\p{L}+/gu,
  },
  {
    code: "pl",
    script: "Latin",
    common: `co czym kto gdzie kiedy jak dlaczego jaki jaka jakie ile ja mój moja nasz nasza i lub w we na z ze o od dla
      nad się czy nie jest są był była było robiliśmy zrobiliśmy robiłem robiłam pracowaliśmy rozmawialiśmy mówiliśmy
      działo zeszłym tygodniu miesiącu dni temu`,
    numbers: "jeden dwa trzy cztery pięć sześć siedem osiem dziewięć dziesięć",
    times: { "yesterday": "wczoraj", "today": "dziś, dzisiaj", "last time": "ostatnio, ostatnim razem" },
    tenses: {
      now: "teraz, obecnie, aktualny, aktualna",
      previously: "wcześniej, poprzednio",
      originally: "pierwotnie",
    },
    changes: "od teraz, już nie, zmienił, zmieniła, zmieniliśmy, przeprowadził, przeprowadziła",
  },
  {
    code: "cs",
    script: "Latin",
    common: `co čem kdo kde kdy jak proč jaký jaká kolik já můj moje náš naše v ve na s z o pro se je jsou jsme jsem byl
      byla bylo dělali udělali dělal dělala pracovali mluvili řešili minulý týden měsíc před dny`,
    times: { "yesterday": "včera", "today": "dnes, dneska", "last time": "minule, naposledy" },
    tenses: { now: "teď, nyní, aktuální", previously: "dříve, předtím", originally: "původně" },
    changes: "odteď, už ne, změnil, změnila, přestěhoval, přestěhovala",
  },
  {
    code: "hu",
    script: "Latin",
    common:
      `mi mit miről min ki hol mikor hogyan miért melyik mennyi én az egy és vagy nem van volt csináltunk csináltam
      dolgoztunk beszéltünk történt múlt héten hónapban napja`,
    times: { "yesterday": "tegnap", "last week": "múlt héten", "last time": "legutóbb" },
    tenses: { now: "jelenleg, jelenlegi, mostani", previously: "korábban, régen", originally: "eredetileg" },
    changes: "mostantól, már nem, megváltozott, költözött",
  },
  {
    code: "ro",
    script: "Latin",
    common:
      `ce cine unde când cum cât eu noi meu mea nostru un o și sau în la cu de despre pe pentru nu este sunt am fost
      făcut facut lucrat vorbit discutat trecută săptămâna luna zile`,
    times: { "yesterday": "ieri", "today": "azi, astăzi", "last time": "data trecută" },
    tenses: { now: "în prezent, momentan", previously: "înainte", originally: "inițial" },
    changes: "de acum, nu mai, schimbat, mutat",
  },
  {
    code: "id",
    script: "Latin",
    common:
      `apa siapa mana kapan bagaimana mengapa berapa saya aku kita kami yang dan atau di ke dari untuk dengan tentang
      ini itu tidak ada saja sudah lakukan melakukan kerjakan bicarakan bahas terjadi lalu minggu bulan hari`,
    numbers: "satu dua tiga empat lima enam tujuh delapan sembilan sepuluh",
    times: { "yesterday": "kemarin", "today": "hari ini", "last week": "minggu lalu", "last time": "terakhir kali" },
    tenses: { now: "sekarang, saat ini, terbaru", previously: "sebelumnya, dulu", originally: "awalnya" },
    changes: "mulai sekarang, tidak lagi, pindah, berubah, diganti",
  },
  {
    code: "vi",
    script: "Latin",
    common: `gì ai đâu nào sao chúng ta tôi mình của và hoặc ở với về cho là có không đã những làm nói bàn việc`,
    times: { "yesterday": "hôm qua", "today": "hôm nay", "last week": "tuần trước", "last time": "lần trước" },
    tenses: { now: "bây giờ, hiện tại, hiện nay, mới nhất", previously: "trước đây", originally: "ban đầu" },
    changes: "từ nay, không còn, đã chuyển, đã đổi",
  },
  {
    code: "ru",
    script: "Cyrillic",
    common:
      `что чем чём кто где когда как почему какой какая какие сколько я мы нас мне мой моя наш наша и или а в во на с
      со о об по для к у из за над про не это был была было были ли делали сделали делал делала занимались работали
      обсуждали говорили решили произошло`,
    numbers: "один/одну два/две три четыре пять шесть семь восемь девять десять",
    times: { "last time": "в прошлый раз", "1 week ago": "неделю назад", "1 month ago": "месяц назад" },
    tenses: {
      now: "сейчас, теперь, текущий, текущая, текущие, актуальный, актуальная, актуальные",
      previously: "раньше, прежде",
      originally: "изначально",
    },
    changes: "теперь, больше не, перешёл, перешел, перешла, перешли, переехал, переехала, сменил, сменила, перенесли",
  },
  {
    code: "uk",
    script: "Cyrillic",
    common:
      `що чим хто де коли як чому який яка які скільки я ми мій наш і й та або в у на з із про для до над не це був
      була було робили зробили працювали обговорювали говорили сталося`,
    times: { "yesterday": "вчора", "last time": "минулого разу" },
    tenses: { now: "зараз, тепер, поточний", previously: "раніше", originally: "спочатку" },
    changes: "тепер, більше не, перейшли, переїхав, переїхала, змінили",
  },
  {
    code: "ar",
    script: "Arabic",
    common: `ماذا ما من أين اين متى كيف لماذا هل كم أنا نحن في على عن إلى الى مع و أو هو هي هذا هذه الذي التي كان كانت لا
      يوم فعلنا فعلت عملنا قمنا به عليه تحدثنا تكلمنا ناقشنا قلنا حدث`,
    times: {
      "yesterday": "امس, بالأمس, بالامس, الأمس, البارحة",
      "last week": "الاسبوع الماضي",
      "last year": "العام الماضي",
      "last time": "المرة الماضية, آخر مرة",
    },
    tenses: { now: "الآن, الان, حاليا, حالياً, الحالي, الحالية, أحدث", previously: "سابقا, سابقاً", originally: "في الأصل" },
    changes: "لم يعد, لم تعد, أصبح, أصبحت, انتقل, انتقلت, تغير",
  },
  {
    code: "fa",
    script: "Arabic",
    common:
      "چه چی چیزی کجا کی چطور چرا ما را در از با به که این است بود کار کاری کارهایی چیکار کردیم کردم انجام دادیم گفتیم",
    times: { "last week": "هفته پیش, هفته گذشته", "last time": "دفعه قبل" },
    tenses: { now: "الان, اکنون, فعلی", previously: "قبلا, قبلاً" },
    changes: "تغییر کرد, عوض شد",
  },
  {
    code: "hi",
    script: "Devanagari",
    common: `क्या कौन कहाँ कहां कब कैसे क्यों कितना मैं मैंने हम हमने मेरा मेरी हमारा का की के को में से पर और या है हैं था थी थे नहीं बारे
      किया किए काम बात हुआ`,
    numbers: "एक दो तीन चार पाँच/पांच छह सात आठ नौ दस",
    times: { "last week": "पिछले हफ्ते, पिछले हफ़्ते, पिछले सप्ताह", "last month": "पिछले महीने", "last time": "पिछली बार" },
    tenses: { now: "अब, अभी, आजकल, वर्तमान", originally: "शुरू में" },
    changes: "अब से, बदल गया, बदल गई, बदल दिया",
  },
  {
    code: "th",
    script: "Thai",
    common: "พวกเรา เรา ฉัน ผม อะไร ที่ไหน เมื่อไหร่ อย่างไร ใคร ทำ คุย เรื่อง กัน บ้าง ได้ ครับ คะ",
    times: { "yesterday": "เมื่อวานนี้", "last week": "อาทิตย์ที่แล้ว", "last time": "ครั้งที่แล้ว" },
    tenses: { now: "ตอนนี้, ปัจจุบัน, ล่าสุด", previously: "เมื่อก่อน" },
    changes: "เปลี่ยนเป็น, ย้ายไป",
  },
  {
    code: "he",
    script: "Hebrew",
    common: "מה מי איפה מתי איך אני אנחנו את של על עם עשינו דיברנו",
    times: {},
    tenses: { now: "עכשיו" },
    changes: "מעכשיו",
  },
  {
    code: "el",
    script: "Greek",
    common: "τι ποιος πού πότε πώς ο η το τα την τη και για με σε είναι κάναμε είπαμε",
    times: { yesterday: "χτες" },
    tenses: { now: "τώρα" },
    changes: "πλέον",
  },
  {
    code: "zh",
    script: "Han",
    common:
      `我们 我們 咱们 我 你 什么 什麼 啥 哪些 哪里 哪裡 哪儿 怎么 怎麼 为什么 多少 谁 是 的 了 过 過 吗 嗎 呢 都 些 在 有 关于 關於
      做 干 幹 聊 说 說 讨论 討論 谈 发生 發生 事情 事`,
    numbers: "一 两/兩/二 三 四 五 六 七 八 九 十",
    times: {
      "yesterday": "昨晚",
      "last week": "上週, 上星期, 上个星期, 上個星期, 上礼拜, 上个礼拜",
      "this week": "这周, 這週, 本週, 这个星期",
      "last month": "上個月, 上月",
      "this month": "这个月, 這個月",
      "last time": "上次, 上一次",
    },
    tenses: { now: "现在, 現在, 目前, 当前, 當前, 最新", previously: "以前, 原来, 原來", originally: "最初" },
    changes: "改为, 改為, 改成, 改到, 换成, 換成, 搬到, 不再, 涨到, 跳槽",
  },
  {
    code: "ja",
    script: "Han",
    common:
      `私たち 私達 私 僕 我々 何 なに なん どこ いつ どう 誰 について しましたか しました した していた やった やりました 話した
      話しました 作業 こと ですか です ますか っけ`,
    numbers: "一 二 三 四 五 六 七 八 九 十",
    times: { "yesterday": "きのう, 昨夜", "2 days ago": "おととい", "last time": "前回" },
    tenses: {
      now: "現在, 最新, 今の, 今は, 今どこ, 今何, 今誰, 今いくら",
      previously: "以前",
      originally: "当初, もともと",
    },
    changes: "に変更, 変わりました, 変わった, 引っ越, 転職, 値上げ",
    particles:
      /(?<=[\p{sc=Han}\p{scx=Kana}])\p{sc=Hira}+|(?<=\s)[のはをがにでか]+(?=[\s\p{sc=Han}\p{scx=Kana}\p{P}]|$)/gu,
  },
  {
    code: "ko",
    script: "Hangul",
    common:
      `우리 우린 저희 나 내 내가 제가 뭐 뭘 뭐야 뭐였지 뭐했어 뭐했지 무엇 무슨 어떤 어디 언제 누구 어떻게 왜 대해 일 일을 한 했어
      했어요 했지 했죠 했나 했나요 했더라 했었지 했습니까 했는지 하고 얘기 이야기 얘기했어 이야기했나요 작업 있었어`,
    numbers: "한 두 세 네 다섯 여섯 일곱 여덟 아홉 열",
    times: {
      "2 days ago": "그제, 이틀 전",
      "3 days ago": "사흘 전",
      "last week": "지난 주, 저번 주, 저번주",
      "this week": "이번주",
      "last month": "지난 달",
      "last time": "지난번, 저번에",
    },
    tenses: { now: "지금, 현재, 최신, 요즘", previously: "예전, 이전에", originally: "원래" },
    changes: "바뀌었, 바꿨, 변경, 옮겼, 이직, 이사했",
    // Many nouns of two syllables end like a particle, so fewer particles are taken off one syllable.
    particles:
      /(?:(?<=\p{sc=Hang}{2})(?:[이가의도로와과]|으로|에게|까지|부터)|(?<=[\p{sc=Hang}\s])(?:에서|에는|[은는을를에]))(?!\p{L})/gu,
  },
];
