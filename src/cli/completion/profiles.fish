
# A word that starts with @ is a profile, also as the value of a flag.
set -l profiles -n 'string match -q -- "@*" (commandline -ct)' -a '(wirelens profiles --names 2>/dev/null)'
complete -c wirelens -f $profiles
complete -c wirelens -x -s r -s o -l registry -l target-registry -l output -l sample $profiles
