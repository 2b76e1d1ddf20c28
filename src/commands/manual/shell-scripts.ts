// The completion scripts for bash, zsh and fish.
import type { SHELLS } from './suggest';

// Each script only passes the words to `git agent completion --words`, so none of them can go stale.

const bash = (
  names: readonly string[],
): string => `# Git's own completion calls _git_agent for "git agent" and _git_agent_NAME for "git agent-NAME".
_git_agent() {
  local at=0 word typed=()
  while [[ $at -lt $COMP_CWORD && ! \${COMP_WORDS[at]} =~ ^(git-)?agent(-|$) ]]; do at=$((at + 1)); done
  [[ $at -lt $COMP_CWORD ]] || at=1
  [[ \${COMP_WORDS[at]} == *agent-* ]] && typed=("\${COMP_WORDS[at]#*agent-}")
  typed+=("\${COMP_WORDS[@]:at+1:COMP_CWORD-at}")
  COMPREPLY=()
  while IFS= read -r word; do
    printf -v word %q "$word"
    [[ $word == */ ]] || word+=' '
    COMPREPLY+=("$word")
  done < <(git agent completion --words -- "\${typed[@]//\\\\/}" 2>/dev/null)
}
for _git_agent_name in ${names.join(' ')}; do
  eval "_git_agent_$_git_agent_name() { _git_agent; }"
  complete -o nospace -F _git_agent "git-agent-$_git_agent_name"
done
unset _git_agent_name
complete -o nospace -F _git_agent git-agent
`;

const zsh = (names: readonly string[]): string => `#compdef git-agent
# Zsh's completion for git calls _git-agent, with the words from "agent" on.
_git-agent() {
  local -a found named
  [[ $words[1] == *agent-* ]] && named=(\${words[1]#*agent-})
  found=(\${(f)"$(git agent completion --words -- $named "\${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
  compadd -S '' -- \${(M)found:#*/}
  compadd -- \${found:#*/}
}
function _git-agent-{${names.join(',')}} { _git-agent }
compdef _git-agent git-agent git-agent-{${names.join(',')}}
if [[ $funcstack[1] == _git-agent ]]; then _git-agent "$@"; fi
`;

const fish = (names: readonly string[]): string => `function __git_agent_words
    set -l words (commandline -opc)
    while set -q words[1]; and not string match -qr -- '^(git-)?agent(-|$)' $words[1]
        set -e words[1]
    end
    set -l named (string replace -rf -- '^(git-)?agent-' '' $words[1])
    set -e words[1]
    set -l typed (commandline -ct | string unescape)
    git agent completion --words -- $named $words "$typed" 2>/dev/null
end
for program in git-agent git-agent-{${names.join(',')}}
    complete -c $program -f -a '(__git_agent_words)'
end
complete -c git -n '__fish_seen_subcommand_from agent agent-{${names.join(',')}}' -f -a '(__git_agent_words)'
`;

export const SHELL_SCRIPTS: Record<(typeof SHELLS)[number], (names: readonly string[]) => string> = { bash, zsh, fish };
