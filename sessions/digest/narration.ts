/**
 * Finds the sentences in which the assistant only says what it is about to do. A sentence is cut only when it is
 * recognised, so a finding stays wherever it stands in a reply, and in any language.
 * @module
 */
import { sentencesOf } from "../retelling.ts";
import { type Cut, cutFurther } from "./cuts.ts";
import { machineTextCuts } from "./machine_text.ts";

const MAX_LENGTH = 200;
/** A sentence of at least this length is left out once a session has said it twice. */
const MIN_REPEATED_LENGTH = 30;

const OPENING = "(?:(?:ok(?:ay)?|good|great|perfect|alright|right|now|next|first|then|finally|and)[,:]? ){0,3}";
const INTENT = "(?:let me|let's|I'll|I will|I'm going to|I am going to|I need to|I want to)" +
  "(?: (?:now|also|first|just|quickly|then|next|go ahead and|start by|begin by|try to)){0,3}";
const LOOKING = "look|take a|have a|read|re-?read|check|double-check|see|search|grep|find|open|inspect|examin|explor|" +
  "review|verify|confirm|investigat|trac|dig|list|view|scan|understand|figure out|reproduc|run|re-?run|test";
const CHANGING = "fix|updat|add|edit|writ|creat|apply|implement|make|wire|clean|build|rebuild|commit|do|start|try";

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
    `^${OPENING}(?:looking|reading|checking|searching|running|re-?running|opening|inspecting|verifying) (?:at |for |into )?(?:the )?\\S+(?: \\S+)?(?: now| again| first| next)?[.:…]*$`,
    `^${OPENING}I (?:can )?(?:see|understand|have|found) (?:it|(?:the |a )?(?:full |clear )?(?:issue|problem|picture|context|structure))(?: now)?[.!:]$`,
    "^(?:all )?(?:the )?(?:tests|checks) (?:now |still )?(?:pass|passed|are passing|are green)(?: now)?[.!]$",
  ].join("|"),
  "i",
);
const PLEASANTRY =
  /^(?:perfect|great|excellent|good|good (?:question|catch)|great question|you're (?:absolutely )?right)[.!]$|^(?:let me know if you (?:need|want|have|would like|'d like) (?:anything|any )|is there anything else|hope (?:this|that) helps)[\w ']*[.!?]$/i;
/** A reason, a choice, a number, a date or a second clause. With one of these, an announcement says something too. */
const SUBSTANCE = new RegExp(
  String.raw`[;—–(]| - |: \S|(?<![\w./:#-])\d|(?<!\p{L})(?:` +
    "because|since|as|so|but|though|instead|rather|which|that|why|not|never|always|only|must|use|using|via|" +
    String.raw`from now|every|tomorrow|week|\w+day|\w+n't|caus\w+|weil|denn|statt|aber|nicht|nie|immer|car|parce|` +
    "puisque|mais|pas|lieu|porque|pero|ya que|lugar|pois|mas|não|perché|invece|потому|так как|но|не|вместо" +
    String.raw`)(?!\p{L})|因为|由于|但|ので|ため`,
  "iu",
);

function isNarration(sentence: string, isInterim: boolean): boolean {
  if (sentence.length > MAX_LENGTH) return false;
  const plain = sentence.replaceAll("’", "'").replace(/`[^`]*`/g, "x");
  if (PLEASANTRY.test(plain)) return true;
  return (ANNOUNCED_LOOK.test(plain) || (isInterim && ANNOUNCED_STEP.test(plain))) && !SUBSTANCE.test(plain);
}

/**
 * The cuts that take the code, logs and narration out of a reply. `isInterim` says that work followed it. `said` counts
 * the sentences of the session's earlier replies, and gains this one's.
 */
export function replyCuts(text: string, isInterim: boolean, said: Map<string, number> = new Map()): Cut[] {
  return cutFurther(text, machineTextCuts(text), (stretch) => {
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
