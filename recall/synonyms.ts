/** Everyday and programmers' words that people use for one another. @module */
import { rootOf } from "./english.ts";

const GROUPS = `
  mother mom mum, father dad, grandmother grandma, grandfather grandpa, child kid, sibling brother, sibling sister,
  spouse wife, spouse husband, colleague coworker, boss manager, doctor physician, customer client, dog puppy,
  cat kitten, photo picture photograph image, movie film, tv television, song tune, book novel, car vehicle,
  bike bicycle, phone mobile, computer laptop pc, apartment flat, house home, shop store, company business firm,
  job work, salary pay wage, price cost, money cash, gift present, trip journey, holiday vacation, university college,
  exam test, contest competition, award prize, exercise workout, ill sick, medicine medication, buy purchase,
  start begin, finish complete, choose pick select, make create, help assist, favorite favourite, recommend suggest,
  goal aim, plan intend, problem issue trouble, challenge difficulty, big large, small little, fast quick, happy glad,
  afraid scared, worried anxious, color colour, center centre, gray grey, theater theatre, organize organise,
  license licence, email mail, appointment meeting, deadline due, invoice bill, bug defect, error failure exception,
  fix repair, delete remove, upgrade update, deploy release, config configuration settings, auth authentication login,
  db database, repo repository, doc documentation, env environment, dir directory folder, dependency dep,
  app application, lib library, package pkg, spec specification, param parameter argument arg, prod production,
  dev development, admin administrator, info information, message msg, performance perf, postgres postgresql,
  kubernetes k8s, javascript js, typescript ts`.split(",").map((group) => group.trim().split(" "));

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
