#compdef kzig
# Completion of kzig's command line for zsh.

local -a offered
offered=(${(f)"$(${~words[1]} complete -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
compadd -a offered && return

# A file may follow `=`, as in `-femit-bin=FILE` and `NAME=FILE.npy`.
compset -P '*='
_files
