
# A word that starts with @ is a profile.
_wirelens_profiles() {
    local word="${COMP_LINE:0:COMP_POINT}"
    word="${word##*[[:space:]=]}"
    if [[ $word != @* ]]; then
        _wirelens "$@"
        return
    fi
    COMPREPLY=($(compgen -W "$("$1" profiles --names 2>/dev/null)" -- "$word"))
    # A topic may follow.
    compopt -o nospace +o default +o bashdefault 2>/dev/null
    return 0
}
complete -F _wirelens_profiles -o bashdefault -o default wirelens
