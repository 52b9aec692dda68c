#!/bin/sh
# Runs a compiler's command without the OpenMP flags that somoclu's build hard-codes and Apple's clang refuses.
# The book trains its map on one thread, so nothing is lost.
for word; do
  shift
  case $word in
    -fopenmp | -lgomp) ;;
    *) set -- "$@" "$word" ;;
  esac
done
exec "$@"
