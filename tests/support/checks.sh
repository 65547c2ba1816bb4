# shellcheck shell=sh
# Assertions, and the reasons for which a case may be skipped.

# In a substitution or a pipeline the exit may go unseen, so run_case.sh looks for the file too.
fail() {
    printf 'FAILED: %s\n' "$*" >&2
    : >"$WORK/has-failed"
    exit 1
}

# For what no tool could change: the hardware, or who runs the tests.
does_not_apply() {
    printf 'skipped: %s\n' "$*"
    exit 77
}

# With TEST_NO_SKIP=1 a missing tool is a failure: CI has installed them all.
skip() {
    [ -z "${TEST_NO_SKIP:-}" ] || fail "would be skipped: $*"
    does_not_apply "$@"
}

needs() {
    for tool; do
        command -v "$tool" >/dev/null || skip "$tool is not installed"
    done
}

needs_file() {
    [ -e "$1" ] || skip "$1 does not exist${2:+; $2}"
}

# exits CODE COMMAND...: keeps the command's output in $WORK/out and $WORK/err, and both in said.
exits() {
    wanted_code=$1
    shift
    actual_code=0
    "$@" >"$WORK/out" 2>"$WORK/err" </dev/null || actual_code=$?
    cat "$WORK/out" "$WORK/err" >"$WORK/said"
    [ "$actual_code" = "$wanted_code" ] ||
        fail "$* exited with $actual_code, not $wanted_code:
$(tail -n 60 "$WORK/said")"
}

succeeds() { exits 0 "$@"; }

same() {
    [ "$1" = "$2" ] || fail "got '$1', wanted '$2'${3:+ ($3)}"
}

printed() { same "$(cat "$WORK/out")" "$1"; }

# CMake wraps its messages, so white space does not count.
has_said() { tr -s '[:space:]' ' ' <"$WORK/said" | grep -qF -- "$1"; }

said() {
    for phrase; do
        has_said "$phrase" || fail "'$phrase' is not in:
$(tail -n 60 "$WORK/said")"
    done
}

did_not_say() {
    for phrase; do
        ! has_said "$phrase" || fail "'$phrase' is in:
$(tail -n 60 "$WORK/said")"
    done
}

exists() { [ -e "$1" ] || fail "$1 does not exist"; }
absent() { [ ! -e "$1" ] || fail "$1 exists"; }

holds() {
    grep -qF -- "$2" "$1" || fail "'$2' is not in $1:
$(head -n 60 "$1")"
}

lacks() {
    exists "$1"
    ! grep -F -- "$2" "$1" || fail "'$2' is in $1"
}

# Reads the JSON that the last command printed, with CMake's parser, for json_is.
read_json() {
    cmake "-DINPUT=$WORK/out" "-DOUTPUT=$WORK/flat" -P "$SUPPORT/flatten_json.cmake"
}

# json_is devices.0.name VALUE. The length of an array is at its path plus ".count".
json_is() {
    grep -qxF -- "$1=$2" "$WORK/flat" || fail "$1 is not '$2' in:
$(cat "$WORK/out")"
}

# Whether a process that the case started has ended. Init may not have collected it yet.
has_ended() {
    case $1 in '' | *[!0-9]*) fail "'$1' is not the id of one process" ;; esac
    for _ in 1 2 3 4 5 6 7 8 9 10; do
        grep -qs '^State:.*[RSDT] ' "/proc/$1/status" || return 0
        sleep 0.2
    done
    return 1
}

# Runs a command as a user for whom permissions count.
unprivileged() {
    if [ "$(id -u)" = 0 ]; then
        setpriv --reuid=65534 --regid=65534 --clear-groups "$@"
    else
        "$@"
    fi
}

needs_unprivileged() {
    [ "$(id -u)" != 0 ] || needs setpriv
}
