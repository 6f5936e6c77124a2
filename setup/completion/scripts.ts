/**
 * Each shell's completion script. It holds no command's name: it asks `bin/complete` at every Tab, so a saved copy
 * stays current.
 * @module
 */
import { join } from "path";
import { stat } from "../../home/disk.ts";
import { kevinRoot } from "../../home/places.ts";
import { shellWord } from "../../home/text.ts";
import { findInstall } from "../install.ts";

// Bash 4 and later split a word at `=` and `:`, so the pieces are joined again. Every version replaces only the last
// piece, which is $2. Bash 3.2 has no `compopt`, and offers file names wherever nothing else matches.
const bash = (program: string): string =>
  `# Tab completion for Kevin.
_kevin() {
  local line="\${COMP_LINE:0:COMP_POINT}" words=() piece at typed reply candidate
  for ((at = 0; at <= COMP_CWORD; at++)); do
    [[ $at == 0 || $line == [[:space:]]* ]] && words+=("")
    line=\${line#"\${line%%[![:space:]]*}"} piece=\${COMP_WORDS[at]-}
    ((at == COMP_CWORD)) && piece=$line
    line=\${line#"$piece"}
    words[\${#words[@]} - 1]+=$piece
  done
  typed=\${words[\${#words[@]} - 1]} COMPREPLY=()
  reply=$(${shellWord(program)} "\${words[@]:1}" 2>/dev/null)
  [[ $reply == file ]] || compopt +o default 2>/dev/null
  [[ $reply == folder ]] && compopt -o dirnames 2>/dev/null
  local IFS=$'\\n'
  while [[ $reply == *$IFS* ]]; do
    reply=\${reply#*$IFS} && candidate=\${reply%%$'\\t'*}
    [[ $candidate == "$typed"* ]] && COMPREPLY+=("\${candidate:\${#typed} - \${#2}}")
  done
  return 0
}
complete -o default -F _kevin kevin`;

// The last lines let one text serve as a part of ~/.zshrc, and as a file named `_kevin` in $fpath.
const zsh = (program: string): string =>
  `#compdef kevin
_kevin() {
  local line
  local -a reply candidates
  reply=("\${(@f)$(${shellWord(program)} "\${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)}")
  case $reply[1] in
    file) compset -P '--[^=]#='; _files ;;
    folder) compset -P '--[^=]#='; _files -/ ;;
    *)
      for line in "\${(@)reply[2,-1]}"; do
        line=\${\${line//\\\\/\\\\\\\\}//:/\\\\:}
        candidates+=("\${\${line%$'\\t'}/$'\\t'/:}")
      done
      _describe kevin candidates
      ;;
  esac
}
if [[ \${funcstack[1]-} == _kevin ]]; then
  _kevin "$@"
else
  (( $+functions[compdef] )) || { autoload -Uz compinit && compinit -i }
  compdef _kevin kevin
fi`;

// Fish completes file names for a command that it does not know.
const fish = (program: string): string =>
  `# Tab completion for Kevin.
function __kevin_complete
    set -l program '${program.replace(/['\\]/g, "\\$&")}'
    test -x $program; or return
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l reply ($program $words[2..-1] "$typed")
    switch "$reply[1]"
        case file
            complete -C "__kevin_path $typed"
        case folder
            complete -C "__kevin_path $typed" | string match -- '*/'
        case words
            string join \\n -- $reply[2..-1]
    end
end
complete -c kevin -e
complete -c kevin -f -a '(__kevin_complete)'`;

const SCRIPTS = { bash, zsh, fish };

/** A shell's script. It names the user's install where that can answer, since a clone or a package may be deleted. */
export function completionScript(shell: keyof typeof SCRIPTS, program: string = findProgram()): string {
  return SCRIPTS[shell](program);
}

function findProgram(): string {
  const installed = join(findInstall(), "bin/complete");
  return stat(installed) ? installed : join(kevinRoot(), "bin/complete");
}
