#!/bin/sh
# Stands in for nvidia-smi. <this file>.csv has the names of the fields, then a line for each GPU.
case ${1:-} in
--query-gpu=*)
    awk -F, -v asked="${1#*=}" '
        NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; count = split(asked, fields, ","); next }
        {
            for (i = 1; i <= count; i++) {
                if (!(fields[i] in column)) exit 2
                printf "%s%s", $column[fields[i]], i < count ? ", " : "\n"
            }
        }' "$0.csv"
    ;;
*) awk -F, 'NR == 2 { print "| NVIDIA-SMI " $1 "   Driver Version: " $1 "   CUDA Version: " $2 "   |" }' "$0.csv" ;;
esac
