# Completion of kzig's command line for bash.

# bash passes the command, and the part of the last word that follows any `=` or `:`.
_kzig() {
  local line=${COMP_LINE:0:COMP_POINT} words
  read -ra words <<<"$line"
  [[ $line == *[[:space:]] ]] && words+=("")
  mapfile -t COMPREPLY < <("${1/#\~/$HOME}" complete -- "${words[@]:1}" 2>/dev/null)
  local kept=${words[-1]%"$2"}
  COMPREPLY=("${COMPREPLY[@]#"$kept"}")
}

# Where kzig offers nothing, bash offers files.
complete -o default -F _kzig kzig
