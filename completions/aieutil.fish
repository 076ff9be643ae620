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
end

complete -c aieutil -f -a '(__aieutil_complete)'
complete -c xbutil -f -a '(__aieutil_complete)'
