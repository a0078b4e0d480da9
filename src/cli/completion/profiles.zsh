_wirelens() {
    # A word that starts with @ is a profile, and a topic may follow.
    if [[ $PREFIX == @* ]]; then
        compadd -S '' -- ${(f)"$(wirelens profiles --names 2>/dev/null)"}
        return
    fi
