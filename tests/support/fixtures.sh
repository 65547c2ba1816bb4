# shellcheck shell=sh
# The cases that tests/CMakeLists.txt registers by itself.

# By component, so that the manifest of the user's own install is left alone.
install_for_tests() {
    rm -rf "$PREFIX" "$OWN_BUILD/tests/checks"
    for component in Runtime Development Machine; do
        succeeds cmake --install "$OWN_BUILD" --prefix "$PREFIX" --component "$component" --config "$1"
    done
    # The cases say lib, whatever this system calls it.
    [ -e "$PREFIX/lib/pkgconfig/gpuprobe.pc" ] || {
        mkdir -p "$PREFIX/lib"
        ln -s "$(dirname "$(find "$PREFIX" -name pkgconfig)")"/* "$PREFIX/lib"
    }
}

without_identifiers() {
    sed -E "s|$GPUPROBE_SYSROOT||g; s/(GPU|MIG)-[0-9a-f-]+/\1-/g"
}

# Holds the report that was just printed against the expect, mention and omit lines of a file.
meets_expectations() {
    read_json
    grep -q '^expect status ' "$1" || fail 'the description expects no status'
    grep -E '^(backends\.[a-z]*\.)?(reason|fix)=' "$WORK/flat" | sed "s|$GPUPROBE_SYSROOT||g" >"$WORK/said"
    while read -r keyword rest; do
        case $keyword in
        expect) json_is "${rest%% *}" "$(printf '%s' "${rest#* }" | sed "s|^ROOT|$GPUPROBE_SYSROOT|")" ;;
        mention) said "$rest" ;;
        omit) did_not_say "$rest" ;;
        esac
    done <"$1"
}

check_capture() {
    succeeds gpuprobe --json --replay "$1"
    meets_expectations "$1"
}

# Builds the machine in a description, and holds the report against its expectations.
check_machine() {
    launcher='env'
    while read -r keyword rest; do
        case $keyword in
        '' | '#'* | expect | mention | omit) ;;
        unprivileged) needs_unprivileged && launcher=unprivileged ;;
        *) amend "$keyword $rest" ;;
        esac
    done <"$1"
    cp "$PREFIX/bin/gpuprobe" "$WORK/bin" # Another user may not reach the build.
    succeeds "$launcher" "$WORK/bin/gpuprobe" --json
    same "$(cat "$WORK/err")" '' 'standard error'
    meets_expectations "$1"
    without_identifiers <"$WORK/out" >"$WORK/there"
    for process in $(driver_callers cuInit) $(driver_callers daemon); do
        has_ended "$process" || fail "the driver's process $process was left behind"
    done
    same "$(driver_calls context)" 0 'contexts'
    # check looks at less, and must agree.
    if grep -qx status=usable "$WORK/flat"; then agreed=0; else agreed=1; fi
    exits "$agreed" "$launcher" "$WORK/bin/gpuprobe" check
    for backend in hip ze; do
        if grep -qx "backends.$backend.status=usable" "$WORK/flat"; then agreed=0; else agreed=1; fi
        exits "$agreed" "$launcher" "$WORK/bin/gpuprobe" check --backend $backend
    done
    # Its capture gives the same report on another machine.
    succeeds "$launcher" "$WORK/bin/gpuprobe" capture
    mv "$WORK/out" "$WORK/machine.capture"
    succeeds env -i "$WORK/bin/gpuprobe" --json --replay "$WORK/machine.capture"
    if grep -qx forced=true "$WORK/flat"; then
        said '"forced": false' # A capture shows the machine as it is.
    else
        without_identifiers <"$WORK/out" | diff "$WORK/there" - || fail 'the capture gives another report'
    fi
}
