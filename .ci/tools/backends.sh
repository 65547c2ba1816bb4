# shellcheck shell=bash
# AMD's runtime, an old one and a newer one, and Level Zero's loader, each with its headers.
need_packages libhsa-runtime64-1 libze1 libze-dev
need_conda rocr rocr-runtime=6.3.3
