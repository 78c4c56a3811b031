# Completion of kzig's command line for fish.

function __kzig_offers
    set -l words (commandline --tokenize --current-process --cut-at-cursor)
    set -l last (commandline --current-token --cut-at-cursor)
    $words[1] complete -- $words[2..] "$last" 2>/dev/null
end

# Where kzig offers nothing, fish offers files.
complete --command kzig --condition '__kzig_offers | string length --quiet' --no-files --arguments '(__kzig_offers)'
