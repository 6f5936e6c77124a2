/**
 * Finds the sentences in which the assistant only announces a step, reacts to one or frames its answer. A sentence is
 * cut only when it is recognised, so a finding stays wherever it stands in a reply, and in any language.
 * @module
 */
import { sentencesOf } from "../retelling.ts";
import { type Cut, cutFurther } from "./cuts.ts";
import { machineTextCuts } from "./machine_text.ts";

const MAX_LENGTH = 200;
/** A sentence of at least this length is left out once a session has said it twice. */
const MIN_REPEATED_LENGTH = 30;

const OPENING =
  "(?:(?:ok(?:ay)?|good|great|perfect|alright|right|now|next|first|then|finally|and|hmm+|wait|actually)[,:]? ){0,3}";
const OPENED = new RegExp(`^${OPENING}`, "i");
const INTENT = "(?:let me|let's|I'll|I will|I'm going to|I am going to|I need to|I want to)" +
  "(?: (?:now|also|first|just|quickly|then|next|go ahead and|start by|begin by|try to)){0,3}";
const LOOKING = "look|take a|have a|read|re-?read|check|double-check|see|search|grep|find|open|inspect|examin|explor|" +
  "review|verify|confirm|investigat|trac|dig|list|view|scan|understand|figure out|reproduc|run|re-?run|test|" +
  "go through|think|fetch|profil|measur|compar|analy[sz]|debug";
const CHANGING = "fix|updat|add|edit|writ|creat|apply|implement|make|wire|clean|build|rebuild|commit|do|start|try";
const UNDER_WAY =
  "looking|reading|checking|searching|running|re-?running|opening|inspecting|verifying|creating|writing|" +
  "updating|editing|fixing|committing|pushing|building|installing|applying|testing";
const CHECK =
  "(?:\\d+ )?(?:(?:unit|integration|e2e|new|existing) )?(?:tests?|test suite|suite|checks|type ?-?checks?|lint(?:er|ing)?|build)";

/** An announcement of a look at something, in the languages that Kevin knows such phrases for. */
const ANNOUNCED_LOOK = new RegExp(
  [
    `^${OPENING}${INTENT} (?:${LOOKING})`,
    "^(?:(?:jetzt|zuerst|nun|dann) (?:schaue|sehe|prüfe|lese|suche) ich|ich (?:schaue|prüfe|lese|suche)|lass mich) ",
    "^(?:maintenant,? |d'abord,? )?(?:je vais|laisse[z]?-moi) (?:d'abord )?(?:regarder|vérifier|lire|chercher|examiner|lancer) ",
    "^(?:ahora |primero )?(?:voy a|déjame) (?:ver|mirar|revisar|leer|buscar|comprobar|verificar|ejecutar) ",
    "^(?:agora |primeiro )?(?:vou|deixa eu|deixe-me) (?:ver|olhar|ler|procurar|verificar|rodar|executar) ",
    "^(?:ora |adesso |prima )?(?:fammi (?:vedere|controllare|leggere)|vado a (?:vedere|controllare|leggere)) ",
    "^(?:сейчас |теперь |сначала )?(?:я )?(?:посмотрю|проверю|прочитаю|поищу|запущу) ",
    "^(?:现在|首先|接下来)?(?:让我|我来|我先)先?(?:看|查|检查|读|搜索|运行)[^，]*$",
    "^(?:まず|次に)?、?[^、]*を(?:確認します|見てみます|読みます|調べます|実行します)[。：:]?$",
  ].join("|"),
  "iu",
);
/** Between two steps of work, these say nothing that the work line and the conclusion do not. */
const ANNOUNCED_STEP = new RegExp(
  [
    `^${OPENING}${INTENT} (?:${CHANGING})`,
    `^${OPENING}(?:${UNDER_WAY})(?: (?:at |for |into )?(?:the |it |a )?(?:\\S+(?: \\S+)?)?)?(?: now| again| first| next| more closely)?(?: to (?:verify|confirm|check))?[.:…]*$`,
    `^(?:now|next),? (?:for |on to )?the \\S+(?: \\S+)?:$|^(?:now for|next,) the \\S+(?: \\S+)?\\.$`,
    `^${OPENING}I (?:can )?(?:see|understand|have|found) (?:it|(?:the |a )?(?:full |clear )?(?:issue|problem|picture|pattern|context|structure))(?: now)?[.!:]$`,
  ].join("|"),
  "i",
);
/** Between two steps of work, a state that the next step changes. */
const PASSING_STATE = new RegExp(
  `^${OPENING}(?:(?:that|this|it) (?:compiles|builds|works|worked|didn't (?:help|work)|looks (?:good|right|suspicious))|` +
    `there(?:'s| is| are) (?:an?|one|some|a few) (?:type|lint|syntax|compile|import) errors?|` +
    `(?:the |one |two |three |some |a few )?${CHECK} (?:still |now )?(?:fails?|failed|(?:is|are) failing))(?: now| as expected)?[.!]$`,
  "i",
);
/** Whole sentences and headings that any reply could have, wherever they stand in it. */
const FILLER = new RegExp(
  "^(?:" + [
    "(?:perfect|great|excellent|good|nice|interesting|found it|much better|(?:good|great) (?:question|catch)|you're (?:absolutely )?right)[.!]",
    "(?:let me know if you (?:need|want|have|would like|'d like) (?:anything|any )|let me know how you'd like to|" +
    "feel free to (?:ask|reach out)|is there anything else|hope (?:this|that) helps)[\\w ']*[.!?]",
    "#{1,6} (?:summary|overview|explanation|details|changes(?: made)?|what (?:I )?(?:changed|was happening)|how it works|" +
    "(?:test )?results|verification|testing|usage|how to use(?: it)?|examples?|files (?:created|modified|changed)):?",
    "here(?:'s| is) (?:an? (?:quick |brief )?(?:summary|overview|breakdown)(?: of (?:the changes|what (?:was|I've) done|what (?:I )?(?:changed|did)))?|" +
    "how it works|what(?:'s| is) (?:happening|going on)|what (?:I (?:did|found|changed)|each \\w+ does))(?:, step by step)?[.:]",
  ].join("|") + ")$",
  "i",
);
/** A check that passed. It is cut only between steps and from checklists, since elsewhere it can be the whole answer. */
const PASSED = new RegExp(
  `^${OPENING}(?:(?:all )?(?:the )?${CHECK} (?:now |still )?(?:pass|passes|passed|succeeds|(?:is|are) (?:passing|green|clean))(?: now)?|` +
    `no (?:lint|type) errors)[.!]?$`,
  "i",
);
const CHECKLIST_MARK = /^(?:[-*] )?[✅✓✔]\uFE0F? /u;
/** Words that look like substance, but only point back or tell when. */
const IDIOM =
  /\bas expected|\bthat(?= ?(?:now|first|too)?[.:!]$)|\b(?:at|out|see|understand) why(?=[.:]$)|\bone at a time/gi;
/** A product or a person, but not a file. In a change or a closing promise, naming one is often a decision. */
const NAME = / (?!I\b|\S+\.\w)\p{Lu}|\bv\d/u;
/** A reason, a choice, a number, a date or a second clause. With one of these, an announcement says something too. */
const SUBSTANCE = new RegExp(
  String.raw`[;—–(]| - |, (?!and |then )|: \S|(?<![\w./:#-])\d|(?<!\p{L})(?:` +
    "default|because|since|as|so|but|though|instead|rather|which|that|why|not|never|always|only|must|use|using|via|" +
    String.raw`from now|every|tomorrow|week|\w+day|\w+n't|caus\w+|weil|denn|statt|aber|nicht|nie|immer|car|parce|` +
    "puisque|mais|pas|lieu|porque|pero|ya que|lugar|pois|mas|não|perché|invece|потому|так как|но|не|вместо" +
    String.raw`)(?!\p{L})|因为|由于|但|ので|ため`,
  "iu",
);

function isNarration(sentence: string, isInterim: boolean): boolean {
  if (sentence.length > MAX_LENGTH) return false;
  const plain = sentence.replaceAll("’", "'").replace(/`[^`]*`/g, "x");
  if (FILLER.test(plain) || (isInterim && PASSING_STATE.test(plain))) return true;
  if ((isInterim || CHECKLIST_MARK.test(plain)) && PASSED.test(plain.replace(CHECKLIST_MARK, ""))) return true;
  const rest = plain.replace(OPENED, "").replace(IDIOM, "");
  if (SUBSTANCE.test(rest)) return false;
  if (ANNOUNCED_LOOK.test(plain)) return isInterim || !NAME.test(rest);
  return isInterim && ANNOUNCED_STEP.test(plain) && !NAME.test(rest);
}

/**
 * The cuts that take the code, logs and narration out of a reply. `isInterim` says that work followed it. `said` counts
 * the sentences of the session's earlier replies, and gains this one's.
 */
export function replyCuts(text: string, isInterim: boolean, said: Map<string, number> = new Map()): Cut[] {
  return cutFurther(text, machineTextCuts(text, "assistant"), (stretch) => {
    let to = 0;
    return sentencesOf(stretch).flatMap((whole): Cut[] => {
      const [from, sentence] = [to, whole.trim()];
      to += whole.length;
      // An item of a list or a row of a table takes its meaning from its place.
      const canRepeat = sentence.length >= MIN_REPEATED_LENGTH && /^\p{L}.*[.!。]$/u.test(sentence);
      if (canRepeat) said.set(sentence, (said.get(sentence) ?? 0) + 1);
      const isCut = (said.get(sentence) ?? 0) > 2 || isNarration(sentence, isInterim);
      return isCut ? [{ from, to: whole.endsWith("\n") ? to - 1 : to, note: "" }] : [];
    });
  });
}
