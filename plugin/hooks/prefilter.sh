#!/bin/bash
# Hands a hook's payload to `rulescope hook` only if its file may hold guidance, so that most tool calls start no Python.
# Usage: prefilter.sh [write|read]. It always exits 0, and must run on bash 3.2, which macOS ships.

# Sets `payload`, and `file` to its file's path, or to all of it if it names none.
read_payload() {
  # Bytes are many times quicker to read and match than characters.
  local LC_ALL=C
  if ((BASH_VERSINFO[0] >= 5)); then
    # Unlike a read up to a delimiter, this takes a pipe in blocks.
    IFS= read -r -N 2000000000 payload
  else
    IFS= read -r -d '' payload
  fi
  file=$payload
  # The path comes early, and a search of the content after it would cost more than all the rest.
  local pattern='"file_path" *: *"([^"]*[^"\])"'
  if [[ ${payload:0:4096} =~ $pattern ]]; then
    file=${BASH_REMATCH[1]}
    file=${file//\\\\//}
    file=${file//\\\///}
    named=1
  fi
}

# An extra rules folder can have any name, so only git's configuration can rule one out.
may_be_extra_rule() {
  if [[ -z $named || $file != /* || $file == *\\* ]]; then
    [[ $file == *.md* ]]
    return
  fi
  [[ $file == *.md ]] || return 1
  local folder=${file%/*}
  while [[ -n $folder && ! -d $folder ]]; do folder=${folder%/*}; done
  git -C "${folder:-/}" config --get rulescope.rulesDir >/dev/null 2>&1
  # 1 is git's word for a key that is not set.
  (($? != 1))
}

is_candidate() {
  case $file in
    *CLAUDE.md* | *AGENTS.md* | *README.md* | *CONTRIBUTING.md* | *.claude/rules*) return 0 ;;
    # Written by scripts/plugin.py: the places that are for one tool.
    *.cursorrules* | *.cursor/rules* | *copilot-instructions.md* | *.windsurfrules* | *GEMINI.md* | *QWEN.md*) return 0 ;;
  esac
  [[ $1 != read ]] || return 1
  case $file in
    *docs/*.md* | *SKILL.md* | *rules/*.md*) return 0 ;;
    # Written by scripts/plugin.py: the other places that agents read.
    *AGENTS.override.md* | *.pi/APPEND_SYSTEM.md* | *.qwen/QWEN.local.md* | *.github/instructions/*) return 0 ;;
  esac
  may_be_extra_rule
}

say_once_that_it_is_missing() {
  local pattern='"session_id" *: *"([A-Za-z0-9_-]{1,64})"' session=unknown told=$CLAUDE_PLUGIN_DATA/missing-1
  [[ $payload =~ $pattern ]] && session=${BASH_REMATCH[1]}
  if [[ -n $CLAUDE_PLUGIN_DATA ]]; then
    [[ -e $told/$session ]] && return
    { mkdir -p "$told" && : >"$told/$session" && find "$told" -type f -mtime +6 -delete; } 2>/dev/null
  fi
  echo '{"systemMessage":"rulescope: the rulescope command was not found, so the plugin checks nothing. Put it on PATH, or set RULESCOPE_COMMAND to its path."}'
}

named=
read_payload
is_candidate "$1" || exit 0
program=${RULESCOPE_COMMAND:-rulescope}
if command -v "$program" >/dev/null; then
  printf '%s' "$payload" | "$program" hook
else
  say_once_that_it_is_missing
fi
exit 0
