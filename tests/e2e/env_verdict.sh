# shellcheck shell=sh disable=SC2016 # The dollars are for an inner shell.
# What gpuprobe env says after a command, and what it leaves to the command.
# shellcheck source=tests/support/steering.sh
. "$SUPPORT/steering.sh"
# shellcheck source=tests/support/built_files.sh
. "$SUPPORT/built_files.sh"

# Libraries for a command to copy, and an empty folder to work in.
prebuilt_libraries() {
    python_environment
    two_toolkits H100
    cuda_library good.so sm_90
    cuda_library bad.so sm_75
    cuda_library mixed.so sm_90 sm_75
    echo | assemble cpu.so
    mkdir here
    cd here || exit
}

writes() { succeeds gpuprobe env -- sh -ec "$1"; }

test_new_files_are_judged() {
    prebuilt_libraries
    cp ../bad.so old.so
    writes 'mkdir -p deep/er; cp ../good.so deep/er/a.so; cp ../good.so b.so.1; ln -s b.so.1 b.so; cp ../cpu.so .'
    same "$(sed 1d ../err)" 'gpuprobe: the GPU code in b.so.1 and 1 more runs here'
    writes 'cp -p ../bad.so ./-program; cp ../mixed.so .'
    said '-program: fails: its code is for 75-real' 'Fix: add 90-real' 'only a part of the GPU code in mixed.so runs'
    did_not_say old.so
    writes 'for n in $(seq 12); do cp ../bad.so $n.so; done'
    said '2 more files fail'
    exits 3 gpuprobe env -- sh -c 'cp ../bad.so .; exit 3'
    did_not_say fails
    writes "cp ../bad.so '$SITE/cached.so'"
    said "$SITE/cached.so: fails"
    mkdir ../elsewhere
    succeeds gpuprobe env -- sh -c 'cp ../bad.so "$2"' cmake --build ../elsewhere
    said 'elsewhere/bad.so: fails'
}

test_objects_and_trial_programs() {
    prebuilt_libraries
    mkdir -p CMakeFiles/3.25.1/CompilerIdCUDA CMakeFiles/demo.dir meson-private
    writes 'for folder in CMakeFiles CMakeFiles/3.25.1/CompilerIdCUDA meson-private; do cp ../bad.so $folder/a.out; done'
    same "$(sed 1d ../err)" ''
    writes 'cp ../bad.so CMakeFiles/demo.dir/k.o'
    said 'CMakeFiles/demo.dir/k.o: fails'
    writes 'cp ../bad.so CMakeFiles/demo.dir/k.o; cp ../good.so .'
    did_not_say fails
}

test_a_build_without_gpu_code() {
    prebuilt_libraries
    writes 'cp ../cpu.so .'
    said 'there is no GPU code in the programs and libraries that the command wrote, such as cpu.so'
    writes 'echo true >script; chmod +x script; touch pure-1-py3-none-any.whl'
    same "$(sed 1d ../err)" ''
    writes 'head -c 200 ../good.so >cut.so'
    said 'not all new files were checked' cut.so
}

test_files_are_judged_for_what_was_asked() {
    prebuilt_libraries
    gpuprobe --json >../node.json
    GPUPROBE_BUILD_FOR=75-real writes 'cp ../bad.so .'
    said 'the GPU code in bad.so runs on the GPUs of 75-real'
    CUDAARCHS=75-real writes 'cp ../bad.so .'
    said 'bad.so: fails'
    machine
    GPUPROBE_BUILD_FOR=../node.json writes 'cp ../bad.so .'
    said 'bad.so: fails' 'in ../node.json'
    GPUPROBE_BUILD_FOR=portable writes 'cp ../good.so .'
    said 'good.so: fails' 'a listed GPU'
}

test_a_copy_without_inspect() {
    prebuilt_libraries
    cp "$PREFIX/bin/gpuprobe" "$WORK/bin"
    writes 'cp ../bad.so .'
    said 'was not checked, since that needs gpuprobe-inspect'
}

test_the_ending_and_the_signals_are_the_commands() {
    prebuilt_libraries
    exits 127 gpuprobe env -- no-such-program
    said 'cannot run no-such-program'
    same "$(echo text | gpuprobe env -- cat)" text
    # CMake tells a death by a signal from an exit with 128 and its number.
    echo 'execute_process(COMMAND gpuprobe env -- sh -c "kill -TERM $$" RESULT_VARIABLE end)
message("ended: ${end}")' >end.cmake
    succeeds cmake -P end.cmake
    said 'ended: Subprocess terminated'
    exits 5 gpuprobe env -- sh -c 'trap "exit 5" TERM; kill -TERM $PPID; for _ in $(seq 100); do sleep 0.1; done'
    exits 137 gpuprobe env -- sh -c 'echo $$ >id; kill -KILL $PPID; exec sleep 20'
    has_ended "$(cat id)" || fail 'the command outlived a kill'
    set -- env --ignore-signal=HUP,CHLD
    succeeds "$@" gpuprobe env -- grep -E '^Sig(Ign|Blk)' /proc/self/status
    printed "$("$@" grep -E '^Sig(Ign|Blk)' /proc/self/status)"
}
