#!/bin/sh
# Runs the server with room for 64 open files, which it may raise to 300.
ulimit -S -n 64 && ulimit -H -n 300 && exec "$BINARY" "$@"
