/** Everyday and programmers' words that people use for one another. @module */
import { rootOf } from "./english.ts";

const GROUPS = `
  mother mom mum, father dad, grandmother grandma, grandfather grandpa, child kid, sibling brother, sibling sister,
  spouse wife, spouse husband, friend buddy pal, colleague coworker teammate, boss manager, doctor physician,
  customer client, dog puppy pup, cat kitten kitty, photo picture pic photograph image, movie film, tv television,
  song track tune, book novel, concert gig, car vehicle, bike bicycle cycling, phone mobile, computer laptop pc,
  apartment flat, house home, shop store, company business firm, job work career, salary pay wage, price cost,
  money cash, gift present, trip travel journey, holiday vacation, flight plane, university college uni, class course,
  exam test, contest competition tournament, award prize trophy, exercise workout, ill sick, injury hurt,
  medicine medication, food meal dish, buy purchase, start begin, finish complete, choose pick select, receive get,
  make create, help assist support, like enjoy love, favorite favourite fave, recommend suggest, advice tip,
  goal aim, plan intend, idea thought, reason cause, problem issue trouble, challenge difficulty struggle, big large,
  small little, fast quick, happy glad, afraid scared fear, worried anxious nervous, sad upset, relax unwind,
  color colour, center centre, gray grey, theater theatre, organize organise, license licence, email mail,
  appointment meeting, deadline due, invoice bill, bug defect, error failure exception, fix repair, delete remove,
  upgrade update, deploy release, config configuration settings, auth authentication login, db database,
  repo repository, doc documentation, env environment, dir directory folder, dependency dep, app application,
  lib library, package pkg, spec specification, param parameter argument arg, prod production, dev development,
  admin administrator, info information, message msg, performance perf, postgres postgresql, kubernetes k8s,
  javascript js, typescript ts`.split(",").map((group) => group.trim().split(" "));

let byTerm: Map<string, string[]> | undefined;

/** The terms that may stand where a question has this one. */
export function synonymsOf(term: string): string[] {
  if (!byTerm) {
    byTerm = new Map();
    for (const terms of GROUPS.map((group) => group.map(rootOf))) {
      for (const one of terms) byTerm.set(one, [...byTerm.get(one) ?? [], ...terms.filter((other) => other !== one)]);
    }
  }
  return byTerm.get(term) ?? [];
}
