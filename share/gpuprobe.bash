# shellcheck shell=bash
# Bash completion for gpuprobe. It runs nothing, so a driver that hangs cannot hang the prompt.

# Offers what compgen finds for the caller's $current.
_gpuprobe_offer() {
    mapfile -t COMPREPLY < <(compgen "$@" -- "$current")
}

_gpuprobe_offer_paths() {
    compopt -o filenames 2>/dev/null # It fails outside a prompt.
    _gpuprobe_offer "$1"
}

_gpuprobe_offer_value() {
    case $1 in
    --format)
        if [[ $2 == env ]]; then
            _gpuprobe_offer -W 'sh csh powershell dotenv'
        else
            _gpuprobe_offer -W 'cmake nvcc clang torch'
        fi
        ;;
    --backend) _gpuprobe_offer -W 'cuda hip ze' ;;
    --force) _gpuprobe_offer -W 'usable no-gpu' ;;
    --build-for)
        compopt -o plusdirs 2>/dev/null
        _gpuprobe_offer -W 'native native+PTX portable native-or-portable none'
        mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -X '!*.json' -- "$current")
        ;;
    --*-dir | --prefix | --sysroot | --toolkit-root) _gpuprobe_offer_paths -d ;;
    --nvcc | --host-compiler | --driver | --replay | --template | --keep-environment) _gpuprobe_offer_paths -f ;;
    esac
}

_gpuprobe_offer_options() {
    local needs='--backend --min-cc --min-memory --min-devices --min-driver --architectures'
    local toolkit='--nvcc --toolkit-root --host-compiler --cuda-flags --choose-toolkit'
    local own=
    case $1 in
    '' | report) own='--json --free-memory --launch' ;;
    doctor) own='--json --launch' ;;
    check) own="--launch $needs" ;;
    run) own=$needs ;;
    env) own="--format --json $needs" ;;
    inspect) own='--json --strict' ;;
    archs) own="--format $toolkit $needs" ;;
    refresh) own=--header-dir ;;
    capture) own=--launch ;;
    generate)
        own="--name --output-dir --prefix --header-dir --cmake-dir --project-version --template
             --cache-dir --keep-environment --component $toolkit"
        ;;
    esac
    _gpuprobe_offer -W "$own --build-for --timeout --driver --sysroot --force --verbose --help
                        --replay --version"
}

_gpuprobe_offer_keys() {
    _gpuprobe_offer -W 'status reason usable usable_count device_count nvidia_count amd_count
                        intel_count min_cc max_cc min_memory_mib driver_cuda_version device0_name
                        device0_vendor device0_cc device0_memory_mib device0_multiprocessors
                        device0_cuda_cores device0_architecture device0_kind
                        hip_status hip_usable
                        hip_usable_count hip_architectures ze_status ze_usable ze_usable_count
                        ze_architectures'
}

_gpuprobe() {
    local current=${COMP_WORDS[COMP_CWORD]} command='' awaiting='' index word
    COMPREPLY=()
    for ((index = 1; index < COMP_CWORD; index++)); do
        word=${COMP_WORDS[index]}
        if [[ $word == = ]]; then # Bash splits words there, also inside a value.
            awaiting=${awaiting:-$word}
        elif [[ $awaiting ]]; then
            [[ ${COMP_WORDS[index + 1]} == = ]] || awaiting=
        elif [[ $word == -- ]]; then
            if ((index + 1 == COMP_CWORD)); then _gpuprobe_offer -c; else _gpuprobe_offer_paths -f; fi
            return 0
        else
            case $word in
            --json | --free-memory | --launch | --strict | --choose-toolkit | --verbose | --help | --version) ;;
            --*) awaiting=$word ;;
            *) command=${command:-$word} ;;
            esac
        fi
    done

    if [[ $awaiting ]]; then
        current=${current#=}
        _gpuprobe_offer_value "$awaiting" "$command"
    elif [[ $current != -* && ! $command ]]; then
        _gpuprobe_offer -W 'report doctor check run get archs env inspect generate refresh capture'
    elif [[ $current != -* && ($command == refresh || $command == inspect) ]]; then
        _gpuprobe_offer_paths -f
    elif [[ $current != -* && $command == get ]]; then
        _gpuprobe_offer_keys
    else
        _gpuprobe_offer_options "$command"
    fi
    return 0
}

complete -F _gpuprobe gpuprobe
