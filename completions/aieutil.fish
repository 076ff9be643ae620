# Completion for aieutil in fish. The program itself says what fits, so this file knows no words.
function __aieutil_complete
    set -l program (string replace -r '^~/' "$HOME/" -- (commandline -opc)[1])
    type -q -- $program; or return
    set -l answer ($program __complete fish (commandline -pc | string collect) 2>/dev/null)
    switch "$answer[1]"
        case files
            __fish_complete_path (commandline -ct | string replace -r '^--[^=]*=' '')
        case folders
            __fish_complete_directories (commandline -ct | string replace -r '^--[^=]*=' '')
        case '*'
            string join \n -- $answer[2..]
    end
    # A completion can only add to a word, so the bare braces of {25,0}:stalls are quoted a moment later, by the "key"
    # with which the terminal answers a question about its state.
    if string match -qr -- '^[^\'"]*tile_based_[^\'"]*[=:]\{[^\'"]*$' (commandline -ct); and isatty stdin; and test "$TERM" != dumb
        bind \e\[0n __aieutil_quote_braces
        printf '\e[5n' >/dev/tty
    end
end

function __aieutil_quote_braces
    set -l parts (string match -r -- '(?s)^(.*)(tile_based_\S+)(.*)$' (commandline | string collect)); or return
    set -l quoted (string replace -ra -- '\\\\?([{}])' '\\\\$1' $parts[3])
    set -l cursor (math (commandline -C) + (string length -- $quoted) - (string length -- $parts[3]))
    commandline -r -- "$parts[2]$quoted$parts[4]"
    commandline -C $cursor
end

complete -c aieutil -f -a '(__aieutil_complete)'
complete -c xbutil -f -a '(__aieutil_complete)'
