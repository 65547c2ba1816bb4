# shellcheck shell=sh
# For cases about gpuprobe doctor, and about the advice that it shares with other commands.

# Leaves no real compiler on PATH, but the tools that the cases use.
only_simulated_toolkits() {
    for tool in awk cat chmod cp dirname env find grep head id ln mkdir mktemp mv rm script sed seq sh \
        tail touch tr wc xargs; do
        ! command -v $tool >/dev/null || ln -s "$(command -v $tool)" "$WORK/bin"
    done
    PATH=$WORK/bin:$PREFIX/bin
    unset VIRTUAL_ENV
}

installed_toolkit() { toolkit "$1" "$GPUPROBE_SYSROOT/usr/local/${2:-cuda}"; }

# doctor EXIT-CODE [OPTION...]: reads its JSON, and leaves its text for `said`.
doctor() {
    doctor_code=$1
    shift
    exits "$doctor_code" gpuprobe doctor --json "$@"
    read_json
    exits "$doctor_code" gpuprobe doctor "$@"
    same "$(cat "$WORK/err")" '' 'standard error'
}

# ends_with LINE...: the last lines that the last command printed start with these.
ends_with() {
    tail -n $# "$WORK/out" >"$WORK/ending"
    for line; do
        read -r actual
        case $actual in "$line"*) ;; *) fail "'$actual' does not start with '$line' in:
$(cat "$WORK/out")" ;; esac
    done <"$WORK/ending"
}
