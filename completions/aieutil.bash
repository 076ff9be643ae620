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
  return 0
}
complete -F _aieutil aieutil xbutil
