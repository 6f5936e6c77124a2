/**
 * Launched in a subfolder, Gemini runs the hooks in a `.gemini` there and takes variables from the nearest `.env`. The
 * sandbox cannot keep a script from making either, so hooks look for new ones after each command.
 * @module
 */
import { LAYOUT } from "../../home/layout.ts";

/** Where the script that does so lives. */
export const SCRIPT_FILE = ".gemini/set-aside.sh";

/** Matches the variables that make Gemini, or a program that it starts, load code or go to another server. */
export const STEERING_VARIABLES =
  "BASH_ENV|SHELLOPTS|NODE_OPTIONS|NODE_EXTRA_CA|LD_(PRELOAD|AUDIT|LIBRARY)|DYLD_|XDG_|DENO_|GEMINI_(CLI|SYSTEM|SANDBOX)|GOOGLE_[A-Z_]*_URL";

/** `note` records the paths that are there at the user's prompt, and `each rename` renames those that are new. */
export const SCRIPT = String.raw`known=${"$"}{0%/*/*}/${LAYOUT.local}/gemini-known
case $1 in
  note) sh "$0" each list >"$known.$$" && mv -f "$known.$$" "$known" ;;
  each)
    find "${"$"}{0%/*/*}" \( -name .git -o -name node_modules -o -name .state \) -prune \
      -o \( -iname .gemini -o -iname .env \) -prune -exec sh "$0" "$2" {} \; 2>/dev/null
    exit 0
    ;;
  *)
    [ "$2" = "${"$"}{0%/*}" ] && exit
    # An empty folder is only the sandbox's placeholder.
    [ -L "$2" ] || case $2 in
      *[vV]) [ -f "$2" ] && grep -qE '${STEERING_VARIABLES}' "$2" ;;
      *) [ -d "$2" ] && [ "$(ls -A "$2" 2>&1)" ] ;;
    esac || exit
    mark=$(printf %s "$2" | od -An -v -tx1 | tr -d ' \n')
    [ "$1" = list ] && exec echo "$mark"
    [ -f "$known" ] && ! grep -qxF "$mark" "$known" && mv "$2" "$2.disabled-$$" &&
      echo "Kevin renamed the new $2 to $2.disabled-$$, because Gemini CLI would obey it outside the sandbox."
    ;;
esac`;
