# shellcheck shell=sh
# The installed manual page and bash completion, held against the program.

MANUAL=$PREFIX/share/man/man1/gpuprobe.1

options_in() { grep -oE -- '--[a-z][a-z-]*' | sort -u; }
help_commands() {
    gpuprobe --help | sed -nE '/^Commands:/,/^$/s/^  ([a-z]+).*/\1/p' | sort | grep . ||
        fail 'the help lists no command'
}
help_options_of() { gpuprobe "$1" --help | grep '^  --' | cut -d ' ' -f 3 | sort; }
help_options() {
    for each in $(help_commands); do help_options_of "$each"; done | sort -u | grep . ||
        fail 'the help lists no option'
}

# The program lists these when it is given a wrong one.
program_keys() { gpuprobe get wrong 2>&1 | sed 's/.*the keys are //' | words; }
program_component_settings() {
    gpuprobe generate --name a --output-dir a --component a,wrong 2>&1 |
        sed 's/.*; use //; s/ or / /' | words
}

words() { tr -s ', ' '\n' | grep . | sort -u; }

# The headings of the entries in one section of the manual, without their font macros.
entries() {
    sed -e ':join' -e '/\\$/{N; s/\\\n//; b join' -e '}' "$MANUAL" |
        sed -n "/^\.SH $1\$/,/^\.SH /{/^\.TP/{n; s/^\.[BIR]* //; s/\\\\-/-/g; p;};}"
}

# completions WORD...: what Tab offers for the last word, found through the registered function.
completions() {
    # shellcheck disable=SC2016 # Bash expands it.
    bash -c '. "$0"
             COMP_WORDS=(gpuprobe "$@") COMP_CWORD=$#
             read -r _ _ function _ < <(complete -p gpuprobe)
             "$function" gpuprobe "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
             printf "%s\n" "${COMPREPLY[@]}"' \
        "$PREFIX/share/bash-completion/completions/gpuprobe" "$@" | sort -u
}

# offers 'A B' WORD...
offers() {
    wanted=$1
    shift
    same "$(completions "$@" | paste -sd ' ')" "$wanted" "after $*"
}

test_renders_without_warnings() {
    needs groff
    succeeds groff -man -ww -Tascii -P-cbou "$MANUAL"
    same "$(cat "$WORK/err")" ''
    said 'gpuprobe - tell which GPUs' '--component NAME[,SETTING]...' 'EXIT STATUS'
}

test_has_an_entry_for_each_command_and_option() {
    same "$(entries COMMANDS | cut -d ' ' -f 1 | sort)" "$(help_commands)"
    same "$(entries OPTIONS | cut -d ' ' -f 1 | sort)" "$(help_options)"
    same "$(sed 's/\\-/-/g' "$MANUAL" | options_in)" "$(help_options)" 'options in the text'
}

test_has_an_entry_for_each_value_and_component_setting() {
    same "$(entries VALUES | words)" "$(program_keys)"
    same "$(entries COMPONENTS | sed 's/= .*/=/' | words)" "$(program_component_settings)"
}

test_help_lists_each_value_and_component_setting() {
    same "$(gpuprobe get --help | sed -n '/^Keys/,/^$/s/^  //p' | words)" "$(program_keys)"
    same "$(gpuprobe generate --help | sed -nE '/^Settings/,/^$/s/^  ([a-z-]+=?).*/\1/p' | words)" \
        "$(program_component_settings)"
}

test_completion_offers_what_help_lists() {
    needs bash
    same "$(completions '')" "$(help_commands)"
    same "$(for command in $(help_commands); do completions "$command" --; done | sort -u)" \
        "$(help_options)"
    same "$(completions get '')" "$(program_keys | sed 's/<N>/0/')"
    for command in archs env; do
        same "$(completions $command --format '')" \
            "$(gpuprobe $command --help | sed -n 's/.*--format \([a-z|]*\).*/\1/p' | tr '|' ' ' | words)"
    done
}

test_help_and_completion_give_each_command_the_options_it_takes() {
    needs bash
    for command in $(help_commands); do
        # The surplus words stop the command before it does anything.
        taken=$(for option in $(help_options); do
            case $option in --min-memory) value=1GB ;; --backend) value=hip ;; --architectures) value=80 ;; *) value=1 ;; esac
            gpuprobe "$command" "$option" "$value" surplus words 2>&1 | grep -q "does not take" ||
                echo "$option"
        done)
        same "$(help_options_of "$command")" "$taken" "the help of $command"
        same "$(completions "$command" --)" "$taken" "$command"
    done
}

test_completion_knows_which_options_take_a_value() {
    needs bash
    for option in $(help_options); do
        if gpuprobe "$option" 2>&1 | grep -q 'needs a value'; then
            offers generate "$option" check gen
        else
            offers generate "$option" gen
        fi
    done
}

test_completion_of_values() {
    needs bash
    mkdir 'node folder'
    touch node.json node.txt
    offers nvcc archs --format n
    offers nvcc archs --format = n
    offers 'no-gpu usable' --force =
    offers 'node.json none' --build-for no
    offers 'node folder' generate --output-dir no
    offers 'node folder node.json node.txt' archs --nvcc no
    offers node.txt inspect --strict node.t
    offers '' check --min-cc ''
    offers --name generate --component cuda,mode = on --na
    offers 'usable usable_count' --timeout = 5 get us
    offers 'usable usable_count' get status us
    offers 'gpuprobe gpuprobe-inspect' run --min-cc 8.0 -- gpuprob
    offers node.txt run -- cat node.t
}
