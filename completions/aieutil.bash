# Completion for aieutil in bash. The program itself says what fits, so this file knows no words.
_aieutil() {
  local kind
  {
    read -r kind
    mapfile -t COMPREPLY
  } < <("${1/#\~\//$HOME/}" __complete bash "${COMP_LINE:0:COMP_POINT}" "$2" 2>/dev/null)
  case $kind in
    files) compopt -o default ;;
    folders) compopt -o dirnames ;;
    beginnings) compopt -o nospace ;;
  esac 2>/dev/null
  # Bash replaces only what follows a colon, so the bare braces of {25,0}:stalls are out of a completion's reach. They
  # are quoted a moment later, by the "key" with which the terminal answers a question about its state.
  local word=${COMP_LINE:0:COMP_POINT-${#2}}
  word=${word##* }
  if [[ $word =~ [=:]\{[0-9]+,[0-9]+\} && $word != *[\'\"]* && $TERM != dumb ]]; then
    _aieutil_bare=$word
    bind -x '"\e[0n": _aieutil_quote_braces'
    printf '\e[5n'
  fi
  return 0
}
_aieutil_quote_braces() {
  local before=$READLINE_LINE quoted=${_aieutil_bare//\\\{/\{}
  quoted=${quoted//\{/\\\{}
  READLINE_LINE=${before/"$_aieutil_bare"/"$quoted"}
  ((READLINE_POINT += ${#READLINE_LINE} - ${#before}))
}
complete -F _aieutil aieutil xbutil
