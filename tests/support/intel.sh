# shellcheck shell=sh
# Directives for Intel machines. The loader is Level Zero's own; the driver behind it is simulated.

layer_intel() {
    layer_function 0000:18:00.0 8086 0bd5 038000 "${1:-i915}"
    layer_file sys/devices/pci/0000:18:00.0/drm/renderD200/dev '226:200\n'
    layer_file dev/dri/renderD200
    layer_mode dev/dri/renderD200 666
}

layer_ze_loader() {
    needs_file "/$DEFAULT_LIBRARY_FOLDER/libze_loader.so.1"
    layer_link "$DEFAULT_LIBRARY_FOLDER/libze_loader.so.1" "/$DEFAULT_LIBRARY_FOLDER/libze_loader.so.1"
}

layer_ze_driver() {
    needs_file /usr/include/level_zero/ze_api.h
    layer_ze_loader
    "$TEST_CC" -shared -fPIC "$SUPPORT/simulated_ze.c" -o "$WORK/ze.so"
    export ZE_ENABLE_ALT_DRIVERS="$WORK/ze.so"
}
