#!/bin/sh
# Stands in for `ar` and `lib.exe` in `cargo xtask cross`: it leaves an empty file where the library would be.
for argument; do
  case "$argument" in *.a) touch "${argument#-out:}" ;; esac
done
