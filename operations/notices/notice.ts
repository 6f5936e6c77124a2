/** The kinds of notice, most urgent first. Each is named for the skill that resolves it. */
export const NOTICE_SKILLS = ["upgrade", "sync"] as const;

/** One of `NOTICE_SKILLS`. */
export type NoticeSkill = typeof NOTICE_SKILLS[number];

/** Something that the user should do soon. */
export interface Notice {
  skill: NoticeSkill;
  /** One sentence, the same on every host. */
  text: string;
}
