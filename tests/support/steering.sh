# shellcheck shell=sh
# Toolkits and Python environments for gpuprobe env.

# two_toolkits GPU: CUDA 13 first on PATH, and 12 installed. It sets NVCC and OLD.
two_toolkits() {
    machine "host $1"
    toolkit 12.4 "$GPUPROBE_SYSROOT/usr/local/cuda-12.4"
    # shellcheck disable=SC2034 # For the cases.
    OLD=$NVCC
    toolkit 13.0
    export PATH="${NVCC%/*}:$PATH"
}

# Activates an empty virtual environment, so that no PyTorch of this machine counts. It sets SITE.
python_environment() {
    export VIRTUAL_ENV="$WORK/venv" XDG_CACHE_HOME="$WORK/cache"
    SITE=$VIRTUAL_ENV/lib/python3.12/site-packages
    mkdir -p "$SITE"
}

# pytorch BACKEND VERSION: the files of a PyTorch that was built with that toolkit.
pytorch() {
    mkdir -p "$SITE/torch/utils"
    printf "__version__ = '2.8.0'\ncuda_extra = '1.0'\n%s: Optional[str] = '%s'\nxpu = None\n" "$1" "$2" \
        >"$SITE/torch/version.py"
}

# exports NAME VALUE...: what a command under gpuprobe env sees. The value - stands for unset.
exports() {
    succeeds gpuprobe env -- env
    while [ $# -gt 0 ]; do
        same "$(sed -n "s/^$1=//p" "$WORK/out" | grep . || echo -)" "$2" "$1"
        shift 2
    done
}
