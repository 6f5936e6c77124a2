/** chrono's date parsers, by language code. @module */
import type { Chrono } from "chrono-node";
import { casual as ar } from "chrono-node/ar";
import { casual as de } from "chrono-node/de";
import { casual as es } from "chrono-node/es";
import { casual as fi } from "chrono-node/fi";
import { casual as fr } from "chrono-node/fr";
import { casual as id } from "chrono-node/id";
import { casual as it } from "chrono-node/it";
import { casual as ja } from "chrono-node/ja";
import { casual as nl } from "chrono-node/nl";
import { casual as pt } from "chrono-node/pt";
import { casual as ru } from "chrono-node/ru";
import { casual as sv } from "chrono-node/sv";
import { casual as uk } from "chrono-node/uk";
import { casual as vi } from "chrono-node/vi";
import { casual as zh } from "chrono-node/zh";

export const DATE_PARSERS: Record<string, Chrono> = { ar, de, es, fi, fr, id, it, ja, nl, pt, ru, sv, uk, vi, zh };
